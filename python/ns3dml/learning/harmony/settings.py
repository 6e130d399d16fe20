# SPDX-License-Identifier: GPL-2.0-only
"""What a training is asked for."""

from dataclasses import dataclass
from pathlib import Path

POLICY_FILE = "policy.txt"
POLICY_KEY = "attributes.ns3::dml::HarmonyPlacement::Policy"
PARTS = ["attention", "critic", "entropy", "replay", "exploration", "speed-model"]
USUAL_ROUNDS = 300
QUICK_ROUNDS = 2


@dataclass(frozen=True)
class Settings:
    """The speed model learns from the first of `scenarios`, and the policy from all."""

    scenarios: tuple[Path, ...]
    rounds: int = USUAL_ROUNDS
    seed: int = 1
    without: tuple[str, ...] = ()
    quick: bool = False
