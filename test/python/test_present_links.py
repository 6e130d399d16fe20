# SPDX-License-Identifier: GPL-2.0-only
"""What Python policies see of link faults."""

import pytest

from ns3dml import Error, PlacementPolicy, Scenario, register
from scenarios import by_name, on_star

# A ring of two sends the gradient once over each link: 0.1 s at 100 Gb/s.
PAIR = {"name": "a", "model": {"gradient": "1.25GB", "compute": 1}, "workers": 2, "iterations": 9}
PLAIN = {"transport": "fluid", "overhead": 0}


def test_the_view_shows_the_links_as_they_are():
    faults = [{"link": [f"host{host}", "switch0"], "at": 2, "rate": "10Gbps"} for host in range(3)]
    faults.append({"link": ["host2", "switch0"], "at": 3, "state": "down"})
    with Scenario(on_star(3, PAIR, network=PLAIN, faults=faults)).start() as simulation:
        simulation.run_until(1)
        view = simulation.view
        assert view.link_changes == 0
        assert view.are_joined(0, 2)
        assert view.estimate_iteration(view.running[0]) == pytest.approx(1.1, rel=1e-3)

        simulation.run_until(4)
        view = simulation.view
        assert view.link_changes > 0
        links = [view.links[view.links_from(host)[0]] for host in view.hosts]
        assert [link.is_up for link in links] == [True, True, False]
        assert links[0].rate == 10e9
        assert [view.capacity(host).bandwidth for host in view.hosts] == [10e9, 10e9, 0]
        assert not view.are_joined(0, 2)
        assert view.estimate_iteration(view.running[0]) == pytest.approx(2, rel=1e-3)
        assert view.running[0].ideal_iteration == pytest.approx(2)
        with pytest.raises(Error):
            view.are_joined(0, 3)


def test_a_placement_that_knows_nothing_of_links_passes_over_a_dead_host():
    @register("first-free")
    class FirstFree(PlacementPolicy):
        def place_workers(self, job, view):
            return [host for host in view.hosts if view.free(host).gpus][: job.workers]

    keys = on_star(
        4,
        PAIR | {"arrival": 1},
        network=PLAIN,
        scheduler={"placement": "first-free"},
        faults=[{"link": ["host0", "switch0"], "at": 0, "state": "down"}],
    )
    assert by_name(Scenario(keys).run(), "jct_s") == {"a": pytest.approx(9.9, rel=1e-3)}
