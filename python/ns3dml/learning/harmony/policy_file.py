# SPDX-License-Identifier: GPL-2.0-only
"""The policy file: its version, the width, the heads, and then the actor's parameters in order."""

from pathlib import Path

from ...core.files import write_whole
from .networks import Actor

_VERSION = 1


def write_policy(actor: Actor, path: Path) -> None:
    lines = [f"{_VERSION},{actor.width},{actor.heads},"]
    for parameter in actor.parameters():
        for row in parameter.view(-1, parameter.shape[-1]).tolist():
            lines.append("".join(f"{weight:.5g}," for weight in row))
    write_whole(path, "\n".join(lines) + "\n")
