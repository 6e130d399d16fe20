# SPDX-License-Identifier: GPL-2.0-only
"""`dml examples`: copies the example scenarios and plugins to where they can be edited."""

import os
import shutil
import tempfile
from pathlib import Path

from .core.options import Parser
from .errors import Error
from .native import FOLDER


def main(arguments: list[str]) -> int:
    parser = Parser("examples", "Copies the examples.")
    parser.add_argument("directory", nargs="?", default="dml-examples", help="a new folder")
    target = Path(parser.parse_args(arguments).directory)
    left_out = shutil.ignore_patterns(
        "CMakeLists.txt", "dml-*.cc", "*.so", "__pycache__", "results"
    )
    if os.path.lexists(target):
        raise Error(f"cannot create the folder '{target}': File exists")
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        # Under a hidden name first, since a part of the examples would look like all of them.
        with tempfile.TemporaryDirectory(".partial", ".dml-examples.", target.parent) as staging:
            copy = Path(staging, "examples")
            shutil.copytree(FOLDER / "share" / "examples", copy, ignore=left_out)
            copy.rename(target)
    except OSError as error:
        # copytree lists the source, the destination and the cause for each file that failed.
        cause = error.args[0][0][2] if isinstance(error, shutil.Error) else error.strerror
        raise Error(f"cannot create the folder '{target}': {cause}") from error
    print(f"Examples: {target}\nTry: dml run {target / 'cluster.yaml'}")
    return 0
