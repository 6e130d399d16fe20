# SPDX-License-Identifier: GPL-2.0-only
"""Writing files whole or not at all, and telling what is in them."""

import contextlib
import fcntl
import hashlib
import itertools
import os
import re
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path

from ..errors import Error

StrPath = str | os.PathLike[str]
Files = dict[Path, str | bytes]

# The C++ library gives its unfinished files such names too.
_PARTIAL = re.compile(r"\..*\.[a-z-]+\.([1-9][0-9]{0,8})(\.[0-9]+)?\.partial")


@contextlib.contextmanager
def writing(what: str, folder: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise Error(f"cannot write {what} to '{folder}': {error}") from error


@contextlib.contextmanager
def locked(file: Path, complaint: str) -> Iterator[None]:
    file.parent.mkdir(parents=True, exist_ok=True)
    with file.open("a") as lock:
        try:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            raise Error(complaint) from None
        yield


@contextlib.contextmanager
def staged(files: Mapping[Path, str | bytes]) -> Iterator[None]:
    """Puts all on disk under hidden names, runs the block, and renames them in the order given."""
    for folder in {path.parent for path in files}:
        _remove_abandoned_files(folder)
    partials = {path: path.with_name(f".{path.name}.{os.getpid()}.partial") for path in files}
    try:
        for path, content in files.items():
            if isinstance(content, str):
                content = content.encode(errors="backslashreplace")
            with partials[path].open("wb") as stream:
                stream.write(content)
                stream.flush()
                os.fsync(stream.fileno())
        yield
        for path, partial in partials.items():
            partial.replace(path)
    finally:
        for partial in partials.values():
            partial.unlink(missing_ok=True)


def write_whole(path: Path, content: str | bytes) -> None:
    with staged({path: content}):
        pass


def set_aside(folder: Path, paths: Iterable[Path]) -> Path:
    """Moves these files and folders of `folder` to a new `earlier-N` within it."""
    homes = (folder / f"earlier-{number}" for number in itertools.count(1))
    home = next(home for home in homes if not os.path.lexists(home))
    for path in filter(os.path.lexists, paths):
        move(path, home / path.relative_to(folder))
    return home


def move(source: Path, target: Path) -> None:
    target.parent.mkdir(parents=True, exist_ok=True)
    source.replace(target)


def list_files(folder: StrPath) -> list[str]:
    """By their paths within the folder."""
    paths = Path(folder).rglob("*")
    return sorted(str(path.relative_to(folder)) for path in paths if path.is_file())


def begins_like(path: Path, pattern: str) -> bool:
    """By this a command knows its own files from the user's."""
    if not path.is_file():
        return False
    with path.open(encoding="utf-8", errors="replace") as stream:
        return re.match(pattern, stream.read(65536)) is not None


def hash_text(text: str) -> str:
    return hashlib.sha256(text.encode(errors="surrogatepass")).hexdigest()


def hash_file(path: StrPath) -> str:
    # Reading a pipe would block, or take its content from the simulator.
    if os.path.isfile(path):
        with contextlib.suppress(OSError), open(path, "rb") as stream:
            return hashlib.file_digest(stream, "sha256").hexdigest()
    return "absent"


def _remove_abandoned_files(folder: Path) -> None:
    for path in folder.iterdir():
        if match := _PARTIAL.fullmatch(path.name):
            with contextlib.suppress(OSError):
                try:
                    os.kill(int(match[1]), 0)
                except ProcessLookupError:
                    path.unlink()
