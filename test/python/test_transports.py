# SPDX-License-Identifier: GPL-2.0-only
"""Paths, NACKs and credit from Python, and a scheduler that divides the switches' memory."""

import pytest

import ns3dml

WIRE_SECONDS_PER_BYTE = 8 * 4178 / 4096 / 100e9
TWO_RACKS = {"kind": "leaf-spine", "leaves": 2, "spines": 4, "hosts_per_leaf": 1}


def run_incast(network, senders=4, size=2_000_000):
    flows = [{"src": 1 + sender, "dst": 0, "size": size} for sender in range(senders)]
    topology = {"kind": "star", "hosts": senders + 1}
    return ns3dml.Scenario({"topology": topology, "network": network, "flows": flows}).run()


def run_across(network):
    flows = [{"src": 0, "dst": 1, "size": "400KB"}]
    return ns3dml.Scenario({"topology": TWO_RACKS, "network": network, "flows": flows}).run()


def test_a_sender_chooses_its_path_and_hears_of_it():
    heard = set()

    @ns3dml.register("one-path")
    class OnePath(ns3dml.CongestionControl):
        def choose_path(self, sequence):
            return 9

        def on_ack(self, ack):
            heard.add(ack.path)

    links = run_across({"cc": "one-path", "routing": "reps"}).links
    assert heard == {9}
    assert (links[links["from"] == "leaf0"]["bytes"] > 100_000).sum() == 1
    with pytest.raises(ns3dml.Error, match="needs a routing such as reps"):
        run_across({"cc": "one-path"})


def test_a_path_out_of_range_is_named():
    @ns3dml.register("far-path")
    class FarPath(ns3dml.CongestionControl):
        def choose_path(self, sequence):
            return 256

    with pytest.raises(ns3dml.Error, match="a path from 0 to 255"):
        run_across({"cc": "far-path", "routing": "reps"})


def test_each_trim_is_a_nack_and_by_default_a_loss():
    signals = []

    @ns3dml.register("heedless")
    class Heedless(ns3dml.CongestionControl):
        def on_nack(self, nack):
            assert nack.was_trimmed_last and nack.sequence % 4096 == 0
            super().on_nack(nack)

        def on_loss(self, signal):
            signals.append(signal)

    results = run_incast({"cc": "heedless", "trimming": True, "queue_limit": "50KB"})
    assert signals == ["nak"] * results.summary["trims"]
    assert results.links["trims"].sum() == results.summary["retransmissions"] > 0


def test_credit_keeps_an_incast_out_of_the_queue():
    granted = []

    @ns3dml.register("polite")
    class Polite(ns3dml.CongestionControl):
        def on_start(self):
            self.use_credit(100_000)

        def on_credit(self, wire_bytes):
            granted.append(wire_bytes)

    results = run_incast({"cc": "polite"}, size=500 * 4096)
    assert sum(granted) == 4 * 500 * 4178
    assert results.links["peak_queue_bytes"].max() <= 2 * 4178
    best = 4 * 500 * 4096 * WIRE_SECONDS_PER_BYTE
    assert results.flows["fct_s"].max() == pytest.approx(best, rel=0.03)


def test_a_sender_resends_a_packet():
    @ns3dml.register("doubtful")
    class Doubtful(ns3dml.CongestionControl):
        has_resent = False

        def on_ack(self, ack):
            if not self.has_resent:
                self.has_resent = True
                before = self.get_bytes_in_flight()
                self.resend(self.next_sequence - 4096)
                assert self.get_bytes_in_flight() == before - 4096

    assert run_across({"cc": "doubtful", "recovery": "selective"}).summary["retransmissions"] == 1


def test_a_scheduler_gives_one_job_all_the_memory():
    @ns3dml.register("first-sums")
    class FirstSums(ns3dml.PriorityPolicy):
        def prioritize(self, view):
            return {}

        def plan_traffic(self, view):
            for job in view.running:
                ((switch, wanted),) = view.aggregator_use(job).wanted.items()
                assert view.aggregator_memory(switch) == wanted
            return [ns3dml.TrafficPlan(job, aggregator_memory=0) for job in view.running[1:]]

    job = {"model": {"gradient": "10MB", "compute": "1us"}, "sync": "in-network", "iterations": 1}
    results = ns3dml.Scenario(
        {
            "topology": {"kind": "star", "hosts": 8},
            "scheduler": {"priority": "first-sums"},
            "jobs": [
                job | {"hosts": [1, 2, 3], "server_hosts": [0]},
                job | {"hosts": [5, 6, 7], "server_hosts": [4]},
            ],
            "network": {"cc": "none"},
        }
    ).run()
    gradients = results.jobs["jct_s"] / (10e6 * WIRE_SECONDS_PER_BYTE)
    assert list(gradients) == pytest.approx([1, 6], rel=0.05)
