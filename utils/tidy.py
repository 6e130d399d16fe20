# SPDX-License-Identifier: GPL-2.0-only
"""Runs clang-tidy on the files that standard input lists. Usage: tidy.py BUILD_DIR

Most of the time goes to ns-3's headers. So files are checked together, in copies of the build's
units that leave out all other files, and no list takes longer than the whole units would.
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
    if unit.parent.name != "Unity":
        return [unit.resolve()]
    return [Path(name).resolve() for name in re.findall(r'#include "(.*)"', unit.read_text())]


def get_top_folder(file: Path) -> str:
    return file.relative_to(ROOT).parts[0]


def trim_units(build: Path, folder: Path, wanted: set[Path]) -> Iterator[dict[str, str]]:
    """Writes the copies to the folder, and gives their compile commands."""
    headers = {file for file in wanted if file.suffix == ".h" and file.exists()}
    for number, entry in enumerate(json.loads((build / "compile_commands.json").read_text())):
        unit = Path(entry["file"])
        members = read_members(unit)
        files = [file for file in members if file in wanted]
        if len(members) > 1:
            # A header is checked once, with the options of the sources in its part of the project.
            folders = {get_top_folder(file) for file in members}
            joining = {header for header in headers if get_top_folder(header) in folders}
            headers -= joining
            files += sorted(joining)
        if files and unit.parent.name == "Unity":
            copy = folder / f"unit-{number}.cc"
            copy.write_text("".join(f'#include "{file}"\n' for file in files))
            command = entry["command"].replace(str(unit), str(copy))
            yield {**entry, "file": str(copy), "command": command}
        elif files:
            yield entry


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
