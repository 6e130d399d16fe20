# SPDX-License-Identifier: GPL-2.0-only
import subprocess
import sys

import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env

import ns3dml
from ns3dml import PlacementEnv, Scenario

JOB = {"model": {"gradient": 0, "compute": "1s"}, "workers": 1, "iterations": 4}
# A job takes 4 s alone, and 6 s beside another.
PAIR = Scenario(
    {
        "topology": {"kind": "star", "hosts": 3},
        "hosts": {
            "gpus": 2,
            "cpus": 2,
            "interference": "cpu-pcie",
            "groups": [{"first": 0, "gpus": 0}],
        },
        "attributes": {"ns3::dml::CpuPcieInterference::Cpu": 1},
        "jobs": [JOB, JOB, JOB | {"arrival": 20}],
    }
)


def play(env, choose, seed=1):
    observation, info = env.reset(seed=seed)
    rewards = []
    while "results" not in info:
        observation, reward, ended, truncated, info = env.step(choose(observation))
        rewards.append(reward)
    return rewards, (ended, truncated), info["results"]


@pytest.fixture
def six(examples):
    settings = {"network.transport": "fluid", "arrivals.count": 12}
    return Scenario.load(examples / "harmony/six.yaml").with_settings(settings)


@pytest.mark.filterwarnings("error")
def test_gymnasiums_checker(six):
    with gymnasium.make("ns3dml.placement.environment:ns3dml/Placement-v0", scenario=six) as env:
        check_env(env.unwrapped)


def test_rewards_are_the_time_that_jobs_spend():
    with PlacementEnv(PAIR) as env:
        assert play(env, lambda _: 1)[:2] == (pytest.approx([0, -12, -4]), (True, False))
        hosts = iter([1, 2, 1])
        assert play(env, lambda _: next(hosts))[0] == pytest.approx([0, -8, -4])
    with PlacementEnv(PAIR.with_settings({"stop": 21})) as env:
        assert play(env, lambda _: 1)[:2] == (pytest.approx([0, -12, -1]), (False, True))


def test_the_last_observation_of_a_truncated_episode_is_the_cluster_as_it_stands():
    with PlacementEnv(PAIR.with_settings({"stop": 1})) as env:
        env.reset(seed=1)
        env.step(1)
        observation, _, _, truncated, _ = env.step(2)
        assert truncated and observation in env.observation_space
        # Each job holds one of its host's two GPUs.
        assert observation["workers"][:3].tolist() == [[0, 0, 0], [0, 1, 0], [0, 0, 1]]
        assert observation["hosts"][:, 0].tolist() == [0, 0.5, 0.5]


def test_the_features_of_a_job_that_is_partly_placed():
    # A worker sends 1 GB/s, and the two servers take four workers' between them.
    job = {"model": {"gradient": "1GB", "compute": 1}, "iterations": 1, "sync": "ps"}
    job |= {"workers": 4, "servers": 2, "cpus_per_worker": 2, "memory_per_worker": "1GB"}
    keys = {"topology": {"kind": "star", "hosts": 2, "rate": "32Gbps"}, "jobs": [job]}
    with PlacementEnv(Scenario(keys | {"hosts": {"gpus": 4, "cpus": 8, "memory": "10GB"}})) as env:
        env.reset()
        seen, *_ = env.step(1)
    logs = np.log1p([4, 2, 3, 2, 1, 2, 1])
    assert seen["jobs"][0] == pytest.approx([1, 1, *logs, 1 / 4, 2 / 8, 1 / 8])
    assert not seen["jobs"][1:].any()
    assert seen["hosts"][0] == pytest.approx([0, 0, 0, 1, 0, 0, 0, 0, 1])
    assert seen["hosts"][1] == pytest.approx([1 / 4, 2 / 8, 0.1, 3 / 4, *np.log1p([1, 1, 1, 0]), 1])


def test_masks_and_what_is_observed():
    with PlacementEnv(PAIR) as env:
        env.reset()
        assert env.action_masks().tolist() == [False, True, True]
        observation, *_, info = env.step(0)
        assert info["was_masked"] and info["job"] == "job1"
        assert observation["workers"][:2].tolist() == [[0, 0, 0], [0, 1, 0]]
        assert observation["hosts"][1, :2].tolist() == [0.5, 0.5]
        with pytest.raises(ns3dml.Error, match="from 0 to 2"):
            env.step(3)
    with pytest.raises(gymnasium.error.ResetNeeded):
        env.step(1)


def test_rewards_add_up_to_the_completion_times(six):
    random = np.random.default_rng(1)
    with PlacementEnv(six) as env:
        rewards, _, results = play(env, lambda it: random.choice(np.flatnonzero(it["action_mask"])))
    assert len(rewards) >= results.jobs["workers"].sum()
    assert sum(rewards) == pytest.approx(-results.jobs["jct_s"].sum())


def test_several_at_once_and_bad_input():
    envs = gymnasium.make_vec("ns3dml/Placement-v0", 2, "async", scenario=PAIR)
    envs.reset(seed=1)
    envs.step([1, 1])
    assert envs.step([1, 2])[1].tolist() == pytest.approx([-12, -8])
    envs.close()
    with pytest.raises(ns3dml.Error, match="did you mean 'gpus'"):
        PlacementEnv(PAIR.with_settings({"hosts.gpuz": 1}))


def test_an_episode_that_is_left_open_does_not_hold_up_the_exit(examples):
    program = "import ns3dml, sys; env = ns3dml.PlacementEnv(sys.argv[1]); env.reset()"
    command = [sys.executable, "-c", program, examples / "harmony/six.yaml"]
    done = subprocess.run(command, capture_output=True, text=True, timeout=60)
    assert (done.returncode, done.stderr) == (0, "")


def test_an_interference_model_in_python():
    @ns3dml.register("crowding")
    class Crowding(ns3dml.InterferenceModel):
        def __init__(self, each: float = 1.0):
            self.each = each

        def slowdowns(self, host, tasks):
            return [self.each * sum(task.cpus for task in tasks) * host.gpus] * len(tasks)

    scenario = PAIR.with_settings({"hosts.interference": "crowding"})
    assert scenario.run().jobs["jct_s"].tolist() == [16, 16, 8]
    with pytest.raises(ns3dml.Error, match="a slowdown between 1 and"):
        scenario.with_settings({"attributes.interference::crowding::each": 0.1}).run()
