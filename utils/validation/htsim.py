# SPDX-License-Identifier: GPL-2.0-only
"""Runs the cases of uet-htsim's own test suites there and here, and compares them."""

import argparse
import itertools
import re
import resource
import subprocess
import tempfile
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from statistics import mean

from runs import Runner
from scenarios import Keys
from tables import get_spread, print_header, print_row

PAYLOAD, OVERHEAD = 4086, 64
CONTROLS = ("nscc", "rccc", "ndp")


@dataclass(frozen=True)
class Case:
    title: str
    matrix: Path
    #: htsim's options, apart from the choice of the congestion control.
    options: dict[str, str]
    cc: str = "nscc"

    @property
    def name(self) -> str:
        words = [self.cc, self.matrix.stem, *(key + value for key, value in self.options.items())]
        return re.sub(r"[^\w.-]", "_", "-".join(words))

    @cached_property
    def hosts(self) -> int:
        return int(self.matrix.read_text().split()[1])

    @property
    def flows(self) -> int:
        return int(self.matrix.read_text().split()[3])

    @property
    def ports(self) -> int:
        return round(float((4 * self.hosts) ** (1 / 3)))


def read_suite(file: Path, cc: str) -> Iterator[Case]:
    """Where a case leaves the choice of paths to htsim's own mix, both sides use REPS."""
    for block in re.split(r"^(?=connection_matrices/)", file.read_text(), flags=re.MULTILINE)[1:]:
        options = dict(re.findall(r"^!Param -(\w+) +(\S+)", block, flags=re.MULTILINE))
        options.pop("end", None)
        if options.setdefault("load_balancing_algo", "reps") in ("reps", "oblivious"):
            title = re.findall(r"^!Experiment (.*)", block, flags=re.MULTILINE)[0]
            yield Case(title, file.parent / block.split()[0], options, cc)


def choose_ndp_window(case: Case) -> int:
    """htsim_ndp never finishes if an incast overflows its queue of some 1,000 headers."""
    return min(max(1000 // case.flows, 1), 50) if "incast" in case.matrix.name else 50


def list_cases(folder: Path, cc: str) -> list[Case]:
    if cc == "ndp":
        # htsim_ndp has no suite, and takes neither slow links nor topologies in the same way.
        return [
            replace(case, options={"cwnd": str(choose_ndp_window(case))})
            for case in read_suite(folder / "validate_uec_sender.txt", cc)
            if not {"failed", "topo"} & set(case.options) and case.options.get("paths") != "1"
        ]
    suites = {
        "nscc": ("uec_sender", "load_balancing_failed_snd"),
        "rccc": ("uec_rcv", "load_balancing_failed_rcv"),
    }
    return [case for name in suites[cc] for case in read_suite(folder / f"validate_{name}.txt", cc)]


def run_peer(case: Case, seed: int, options: argparse.Namespace) -> str:
    """Returns what htsim prints."""
    saved: Path = options.output / "htsim" / f"{case.name}-{seed}.txt"
    if options.keep_full and saved.exists():
        return saved.read_text()
    if case.cc == "ndp":
        words = ["htsim_ndp", "-nodes", case.hosts, "-mtu", PAYLOAD, "-q", 8, "-strat", "perm"]
    else:
        words = ["htsim_uec", "-sender_cc_only" if case.cc == "nscc" else "-receiver_cc_only"]
    words += [word for key, value in case.options.items() for word in (f"-{key}", value)]
    with tempfile.NamedTemporaryFile() as log:
        words += ["-tm", case.matrix, "-end", 30_000, "-seed", seed, "-o", log.name]
        command = [str(options.programs.resolve() / words[0]), *map(str, words[1:])]
        text = subprocess.check_output(command, cwd=case.matrix.parents[1], text=True)
    saved.parent.mkdir(parents=True, exist_ok=True)
    saved.write_text(text)
    return text


def read_last_completion(case: Case, text: str) -> float:
    times = [float(time) for time in re.findall(r"finished at (\S+)", text)]
    if len(times) < case.flows:
        raise SystemExit(f"htsim did not finish {case.name}")
    return max(times)


def write_slow_tree(case: Case, folder: Path) -> Path:
    """htsim shrinks a slow link's queue and ECN thresholds. A fault here would leave them."""
    half, edges = case.ports // 2, case.ports**2 // 2
    edge, agg, core = case.hosts, case.hosts + edges, case.hosts + 2 * edges
    links = [(host, edge + host // half, 100) for host in range(case.hosts)]
    for switch, port in itertools.product(range(edges), range(half)):
        is_slow = switch * half + port < int(case.options["failed"])
        links += [(edge + switch - switch % half + port, agg + switch, 100)]
        links += [(agg + switch, core + switch % half * half + port, 25 if is_slow else 100)]
    switches = range(edge, core + half * half)
    rows = [f"{switches.stop} {len(switches)} {len(links)}", " ".join(map(str, switches))]
    rows += [f"{a} {b} {rate}Gbps 1us 0" for a, b, rate in links]
    file = folder.resolve() / f"{case.name}.txt"
    if not file.exists():
        folder.mkdir(parents=True, exist_ok=True)
        file.write_text("\n".join(rows))
    return file


def translate(case: Case, seed: int, folder: Path) -> Keys:
    options = case.options
    network: Keys = {"cc": case.cc, "payload": PAYLOAD, "overhead": OVERHEAD}
    topology: Keys = {"kind": "fat-tree", "k": case.ports}
    attributes: Keys = {"ns3::dml::Reps::Paths": int(options.get("paths", 64))}
    if "topo" in options:
        file = case.matrix.parents[1] / options["topo"]
        topology = {"kind": "file", "format": "htsim", "file": str(file)}
    if "failed" in options:
        topology = {"kind": "file", "format": "hpcc", "file": str(write_slow_tree(case, folder))}
    if options.get("load_balancing_algo") == "oblivious":
        # It sprays over as many numbers as htsim does, which `spray` would not be limited to.
        attributes["ns3::dml::Reps::Memory"] = 0
    if "sack_threshold" in options:
        network["ack_every"] = 1 + int(options["sack_threshold"]) // (PAYLOAD + OVERHEAD)
    if "q" in options:
        network["queue_limit"] = int(options["q"]) * (PAYLOAD + OVERHEAD)
    if window := options.get("cwnd"):
        attributes[f"ns3::dml::{case.cc.capitalize()}::InitialWindow"] = int(window)
    return {
        "seed": seed,
        "topology": topology,
        "network": network,
        "flows": {"file": str(case.matrix), "format": "htsim", "start_unit": "us"},
        "attributes": attributes,
    }


def get_ack_delay(case: Case, source: int, destination: int) -> float:
    """In microseconds. htsim's flows end with their last ACK, and ours with their last byte."""
    half = case.ports // 2
    groups = [32] if "topo" in case.options else [half, half * half]
    return 2 + 2 * sum(source // size != destination // size for size in groups)


def compare_completions(runner: Runner, options: argparse.Namespace) -> None:
    for cc in options.controls or CONTROLS:
        print_header(cc, "htsim, us", "Its spread", "Ours, us", "Our spread", "Difference")
        errors = []
        for case in list_cases(options.suites.resolve(), cc):
            # In a small network, the last flow's time turns on a few collisions.
            seeds = range(1, 1 + options.runs * (10 if case.hosts <= 16 else 1))
            scenarios = [translate(case, seed, options.output) for seed in seeds]
            runs = [runner.start("htsim", f"{case.name}-{s['seed']}", s) for s in scenarios]
            peers = [runner.call(run_peer, case, seed, options) for seed in seeds]
            theirs = [read_last_completion(case, peer.result()) for peer in peers]
            ours = [
                max(1e6 * end + get_ack_delay(case, *ends) for ends, end in run.result().flow_ends)
                for run in runs
            ]
            errors.append(mean(ours) / mean(theirs) - 1)
            cells = [f"{mean(times):,.0f} | {get_spread(times):.0%}" for times in (theirs, ours)]
            print_row([case.title, *cells, f"{errors[-1]:+.1%}"])
        close, near = (sum(abs(error) <= most for error in errors) for most in (0.05, 0.15))
        print(f"\nOf {len(errors)} cases, {close} are within 5% and {near} within 15%.\n")


def compare_speed(runner: Runner, options: argparse.Namespace) -> None:
    """One run at a time, and each simulator's whole process."""

    def time(action: Callable[[], int]) -> float:
        before = resource.getrusage(resource.RUSAGE_CHILDREN)
        packets = action()
        after = resource.getrusage(resource.RUSAGE_CHILDREN)
        return packets / (after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime)

    def compare(case: Case) -> None:
        def run_theirs() -> int:
            counts = re.findall(r"New: (\d+) Rtx: (\d+)", run_peer(case, 1, options))
            return sum(map(int, counts[0]))

        scenario = translate(case, 1, options.output)
        for _ in range(options.runs):
            theirs = time(run_theirs)
            ours = time(lambda: runner.start("htsim", case.name, scenario).result().packets)
            print_row([case.cc, f"{theirs:,.0f}", f"{ours:,.0f}", f"{ours / theirs:.1f}"])

    options.keep_full = False
    print_header("Packets for each CPU second", "htsim", "Ours", "Ratio")
    for cc in options.controls or CONTROLS:
        cases = list_cases(options.suites.resolve(), cc)
        compare(next(case for case in cases if case.matrix.name.startswith("perm_1024")))


TABLES: dict[str, Callable[[Runner, argparse.Namespace], None]] = {
    "htsim": compare_completions,
    "htsim-speed": compare_speed,
}
