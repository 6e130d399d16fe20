# SPDX-License-Identifier: GPL-2.0-only
"""Runs clang-tidy on the files that standard input lists. Usage: tidy.py BUILD_DIR

Most of the time goes to ns-3's headers. So files are checked together, in copies of the build's
units that leave out all other files, and the longest list costs what the whole units do.
"""

import json
import os
import re
import subprocess
import sys
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]


def read_members(unit: Path) -> list[Path]:
    return [Path(name).resolve() for name in re.findall(r'#include "(.*)"', unit.read_text())]


def get_top_folder(file: Path) -> str:
    return file.relative_to(ROOT).parts[0]


def copy_unit(entry: dict[str, str], files: list[Path], copy: Path) -> dict[str, str]:
    copy.write_text("".join(f'#include "{file}"\n' for file in files))
    command = entry["command"].replace(entry["file"], str(copy))
    return {**entry, "file": str(copy), "command": command}


def trim_units(build: Path, folder: Path, wanted: set[Path]) -> Iterator[dict[str, str]]:
    """Writes the copies to the folder, and gives their compile commands."""
    # A header is checked with its source, if that is wanted too.
    headers = {file for file in wanted if file.suffix == ".h" and file.exists()}
    headers -= {file.with_suffix(".h") for file in wanted if file.suffix == ".cc" and file.exists()}
    for number, entry in enumerate(json.loads((build / "compile_commands.json").read_text())):
        unit = Path(entry["file"])
        if unit.parent.name != "Unity":
            if unit.resolve() in wanted:
                yield entry
            continue
        members = read_members(unit)
        if sources := [file for file in members if file in wanted]:
            yield copy_unit(entry, sources, folder / f"sources-{number}.cc")
        # The other headers borrow the options of the first unit in their part of the project.
        folders = {get_top_folder(file) for file in members}
        if borrowers := {file for file in headers if get_top_folder(file) in folders}:
            headers -= borrowers
            yield copy_unit(entry, sorted(borrowers), folder / f"headers-{number}.cc")


def passes(folder: Path, file: str) -> bool:
    command = ["clang-tidy", "--quiet", f"--config-file={ROOT}/.clang-tidy", f"-p={folder}", file]
    done = subprocess.run(command, capture_output=True, text=True)
    if done.returncode != 0:
        print(done.stdout + done.stderr, flush=True)
    return done.returncode == 0


def main() -> int:
    build = Path(sys.argv[1]).resolve()
    folder = build / "tidy"
    folder.mkdir(exist_ok=True)
    wanted = {ROOT / name for name in sys.stdin.read().splitlines()}
    entries = list(trim_units(build, folder, wanted))
    (folder / "compile_commands.json").write_text(json.dumps(entries))
    print(f"clang-tidy: {len(entries)} units", flush=True)
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        results = list(pool.map(lambda entry: passes(folder, entry["file"]), entries))
    return 0 if all(results) else 1


if __name__ == "__main__":
    sys.exit(main())
