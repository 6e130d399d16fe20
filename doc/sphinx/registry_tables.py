# SPDX-License-Identifier: GPL-2.0-only
"""Fills in the tables of names, models, attributes and trace sources from the code.

They replace comments such as `<!-- attributes -->`, which a git host does not show. The program
that DML_PROGRAM names prints them, as `dml list`.
"""

import functools
import os
import re
import subprocess
from collections.abc import Iterator
from dataclasses import dataclass, field

from sphinx.application import Sphinx
from sphinx.errors import ExtensionError
from sphinx.util.typing import ExtensionMetadata

_NAMESPACE = "ns3::dml::"
_TRACES = "traces"

# `dml list` shows a kind, its types, their members and each one's help at four depths.
_KIND = re.compile(r"(\S+) \((.*)\)")
_NAME = re.compile(r"^  ([a-z][\w-]*)(?:  ns3::\S+)?$", re.MULTILINE)
_TYPE = re.compile(r"  (\S+)  (ns3::\S+)")
_MEMBER = re.compile(rf" {{6}}({_NAMESPACE}\S+)::(\w+): (.*?)(?:  \((.*)\))?")
_HELP = re.compile(r" {10}(\S.*)")


@dataclass
class _Member:
    # An attribute's default, or a trace source's callback.
    value: str
    choices: list[str]
    help: str


@dataclass
class _Owner:
    """A type that declares attributes or trace sources."""

    kind: str
    # The short names of the types that have them: itself, and those derived from it.
    users: dict[str, list[str]] = field(default_factory=dict)
    members: dict[str, _Member] = field(default_factory=dict)


@functools.cache
def _list(*kind: str) -> str:
    if "DML_PROGRAM" not in os.environ:
        raise ExtensionError("the tables need the dml program: build with ./dml manual")
    return subprocess.check_output([os.environ["DML_PROGRAM"], "list", *kind], text=True)


@functools.cache
def _read_registry() -> dict[tuple[bool, str], _Owner]:
    """The owners, by whether they are listed for their trace sources and by name."""
    lines = iter(_list().splitlines())
    owners: dict[tuple[bool, str], _Owner] = {}
    kind = user = ""
    for line in lines:
        if found := _KIND.fullmatch(line):
            kind, user = found[1], ""
        elif found := _TYPE.fullmatch(line):
            user = found[1]
        elif found := _MEMBER.fullmatch(line):
            type_name, name, value, choices = found.groups("")
            described = _HELP.fullmatch(next(lines, ""))
            if not described:
                raise ExtensionError(f"{type_name}::{name} has no help text")
            owner = owners.setdefault((kind == _TRACES, type_name), _Owner(kind))
            owner.members[name] = _Member(value, re.findall(r"[^|]+", choices), described[1])
            if user and user not in owner.users.setdefault(kind, []):
                owner.users[kind].append(user)
    return owners


def _select(traces: bool) -> list[tuple[str, _Owner]]:
    owners = [(name, owner) for (of, name), owner in _read_registry().items() if of == traces]
    if not owners:
        raise ExtensionError("`dml list` is not in the form that the tables are read from")
    return owners


def _escape(text: str) -> str:
    return re.sub(r"([\\`*_<>\[\]|])", r"\\\1", text)


def _code(words: list[str]) -> str:
    return ", ".join(f"`{word}`" for word in words)


def _write_names() -> Iterator[str]:
    yield "| Kind | Where it is chosen | Names |\n| --- | --- | --- |"
    for section in _list().split("\n\n"):
        if (kind := _KIND.match(section)) and (names := _NAME.findall(section)):
            key = re.split("[,;] ", kind[2])[0]
            yield f"| `{kind[1]}` | {_escape(key)} | {_code(names)} |"


def _write_models() -> Iterator[str]:
    for table in _list("models").partition("\n")[2].strip().split("\n\n"):
        for number, row in enumerate(table.splitlines()):
            cells = re.split(r" {2,}", row.strip())
            yield f"| {' | '.join(map(_escape, cells))} |"
            if number == 0:
                yield "| --- " * len(cells) + "|"
        yield ""


def _write_attributes() -> Iterator[str]:
    kind = ""
    for type_name, owner in _select(traces=False):
        if owner.kind != kind:
            kind = owner.kind
            yield f"\n## Attributes: {kind}"
        users = "; ".join(f"{_code(names)} ({of})" for of, names in owner.users.items())
        yield f"\n### {type_name.removeprefix(_NAMESPACE)}\n"
        yield f"`{type_name}`, for {users}.\n" if users else f"`{type_name}`\n"
        yield "| Attribute | Default | Meaning |\n| --- | --- | --- |"
        for name, member in owner.members.items():
            choices = f" One of {_code(member.choices)}." if member.choices else ""
            yield f"| `{name}` | {_escape(member.value)} | {_escape(member.help)}{choices} |"


def _write_trace_sources() -> Iterator[str]:
    yield f"| Type, in `{_NAMESPACE[:-2]}` | Source | Fires when | Callback |"
    yield "| --- | --- | --- | --- |"
    for type_name, owner in _select(traces=True):
        short = type_name.removeprefix(_NAMESPACE)
        for name, member in owner.members.items():
            callback = member.value.removeprefix(f"{type_name}::")
            yield f"| `{short}` | `{name}` | {_escape(member.help)} | `{callback}` |"


def _fill_in(app: Sphinx, page: str, source: list[str]) -> None:
    writers = {
        "names": _write_names,
        "models": _write_models,
        "attributes": _write_attributes,
        "trace sources": _write_trace_sources,
    }
    for name, write in writers.items():
        mark = f"\n<!-- {name} -->\n"
        if mark in source[0]:
            source[0] = source[0].replace(mark, "\n".join(["", *write(), ""]))


def setup(app: Sphinx) -> ExtensionMetadata:
    app.connect("source-read", _fill_in)
    return {"parallel_read_safe": True}
