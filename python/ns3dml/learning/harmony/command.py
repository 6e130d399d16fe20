# SPDX-License-Identifier: GPL-2.0-only
"""`dml train`."""

import argparse
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from ...core.options import Parser
from ...errors import Error
from ...native import FOLDER
from ..needs_torch import require_torch
from .settings import PARTS, POLICY_FILE, POLICY_KEY, QUICK_ROUNDS, USUAL_ROUNDS, Settings

_EXAMPLE = FOLDER / "share" / "examples" / "harmony"


def _make_parser() -> argparse.ArgumentParser:
    parser = Parser("train", "Learns a placement policy. It resumes from its output folder.")
    add = parser.add_argument
    add("system", choices=["harmony"])
    add("scenarios", nargs="*", type=Path, metavar="SCENARIO.yaml", help="default: the example's")
    add("-o", "--output", type=Path, default=Path("results/harmony-policy"), metavar="DIR")
    add("--rounds", type=int, metavar="N", help=f"default: {USUAL_ROUNDS}")
    add("--seed", type=int, default=1, metavar="N", help="of the learner (default: 1)")
    add("--without", action="append", default=[], choices=PARTS, help="turns a technique off")
    add("--quick", action="store_true", help="a small trial")
    return parser


def _print_report(report: Mapping[str, Any], settings: Settings) -> None:
    print("Speed model, relative error on unseen runs")
    for case, error in report["speed_errors"].items():
        print(f"  {case}: mean {error['mean']:.1%}, 95th percentile {error['p95']:.1%}")
        print(f"    (a quadratic fit: mean {error['quadratic_mean']:.1%})")
    print("Least-interference-first, fitted to the same placements")
    for name, weights in report["fits"].items():
        print(f"  {name}: {', '.join(f'{term} {it:.3g}' for term, it in weights.items())}")
    print("Mean JCT over fluid, on the seeds by which the policy was chosen")
    for index, path in enumerate(settings.scenarios):
        print(f"  {path.name}")
        for name, times in {"harmony": report["policy"], **report["heuristics"]}.items():
            print(f"    {name:14} {times[index]:.4g} s")


def main(arguments: list[str]) -> int:
    options = _make_parser().parse_intermixed_args(arguments)
    usual = QUICK_ROUNDS if options.quick else USUAL_ROUNDS
    examples = [_EXAMPLE / "six.yaml"] + ([] if options.quick else [_EXAMPLE / "thirty.yaml"])
    settings = Settings(
        tuple(options.scenarios or examples),
        usual if options.rounds is None else options.rounds,
        options.seed,
        tuple(options.without),
        options.quick,
    )
    if settings.rounds < 1 or not 0 <= settings.seed < 1 << 63:
        raise Error("--rounds must be at least 1, and --seed between 0 and 2^63")
    require_torch("training")
    from .training import Training

    _print_report(Training(settings, options.output).run(), settings)
    print(f"To use it: --set scheduler=harmony --set {POLICY_KEY}={options.output / POLICY_FILE}")
    return 0
