# SPDX-License-Identifier: GPL-2.0-only
"""A YAML file as a tree whose values know their place.

Every scalar stays text, so that the scenario's reader alone decides what `010` or `on` means.
"""

from __future__ import annotations

import os
from collections.abc import Collection
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NoReturn

from ..errors import Error, describe_unknown
from ..native import bindings

_FLAGS = {"true": True, "yes": True, "on": True, "false": False, "no": False, "off": False}


@dataclass(frozen=True)
class Node:
    value: str | list[Node] | dict[str, Node] | None
    place: str
    key: str = ""

    def fail(self, cause: str) -> NoReturn:
        raise Error(": ".join(filter(None, [self.place, self.key, cause])))

    def as_text(self) -> str:
        if not isinstance(self.value, str) or not self.value.strip():
            self.fail("expected text")
        return self.value

    def as_words(self) -> str:
        """On one line."""
        return " ".join(self.as_text().split())

    def as_flag(self) -> bool:
        if not isinstance(self.value, str) or self.value.lower() not in _FLAGS:
            self.fail("expected true or false")
        return _FLAGS[self.value.lower()]

    def as_choice(self, what: str, known: Collection[str]) -> str:
        if self.as_text() not in known:
            self.fail(describe_unknown(what, self.as_text(), known))
        return self.as_text()

    def as_list(self) -> list[Node]:
        if not isinstance(self.value, list):
            self.fail("expected a list, as in [a, b]")
        return self.value

    def as_items(self) -> list[Node]:
        return self.as_list() or self.fail("give at least one")

    def as_map(self) -> dict[str, Node]:
        if not isinstance(self.value, dict):
            self.fail("expected a map, as in {key: value}")
        return self.value

    def as_section(self, required: list[str], optional: list[str]) -> dict[str, Node]:
        """The keys that have a value."""
        for key, node in self.as_map().items():
            if key not in required + optional:
                Node(None, node.place, self.key).fail(
                    describe_unknown("key", key, required + optional)
                )
        given = {key: node for key, node in self.as_map().items() if node.value is not None}
        for key in required:
            if key not in given:
                self.fail(f"'{key}' is missing")
        return given

    def as_file(self, folder: Path) -> Path:
        path = folder / self.as_text()
        try:
            path.open("rb").close()
        except (OSError, ValueError) as error:
            self.fail(f"cannot read '{path}': {getattr(error, 'strerror', error)}")
        return path

    def as_plain(self) -> Any:
        if isinstance(self.value, list):
            return [item.as_plain() for item in self.value]
        if isinstance(self.value, dict):
            return {key: item.as_plain() for key, item in self.value.items()}
        return self.value


def read_document(path: Path) -> Node:
    return _make_node(*bindings.read_yaml(os.fsencode(path)), str(path), "")


def parse_document(text: str, source: str) -> Node:
    encoded = text.encode(errors="surrogateescape")
    return _make_node(*bindings.parse_yaml(encoded, os.fsencode(source)), source, "")


def _make_node(line: int, value: Any, source: str, key: str) -> Node:
    if isinstance(value, list):
        value = [_make_node(item[0], item[1], source, key) for item in value]
    elif isinstance(value, dict):
        value = {
            name: _make_node(entry[0], entry[1], source, f"{key}.{name}".lstrip("."))
            for name, entry in value.items()
        }
    return Node(value, f"{source}:{line}", key)
