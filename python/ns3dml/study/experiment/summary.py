# SPDX-License-Identifier: GPL-2.0-only
"""What is printed, which is also written as Markdown."""

import re
from urllib.parse import quote

from ...report.content import Table

# By this line a later call knows that it may replace the file.
MARK = "<!-- Written by dml reproduce. -->\n"

_MARKUP = re.compile(r"[\\`*_\[\]<>|&~$#]|^[-+](?=[-\s])|(?<=\d)[.)](?=\s)")


class Summary:
    """Prints each part as it comes, since a sweep can take hours."""

    def __init__(self) -> None:
        self._blocks: list[str] = []

    @property
    def markdown(self) -> str:
        return MARK + "\n\n".join(self._blocks) + "\n"

    def add_heading(self, text: str, level: int) -> None:
        self._add(f"{text}\n{'=-'[level - 1] * len(text)}", f"{'#' * level} {_escape(text)}")

    def add_text(self, *lines: str) -> None:
        if given := list(filter(None, lines)):
            self._add("\n".join(given), "\n\n".join(map(_escape, given)))

    def add_remarks(self, lines: list[str]) -> None:
        """For the file only; the terminal has had them as errors and warnings."""
        if lines:
            self._blocks.append("\n".join(f"- {_escape(line)}" for line in lines))

    def add_picture(self, label: str, path: str) -> None:
        self._blocks.append(f"![{_escape(label)}]({quote(path)})")

    def add_table(self, table: Table) -> None:
        marked = []
        for column in table.columns:
            rule = "---:" if column.is_number else "---"
            marked.append([_escape(column.name), rule, *map(_escape, column.cells)])
        rows = "\n".join(f"| {' | '.join(row)} |" for row in zip(*marked, strict=True))
        self._add(
            "\n".join([table.caption, table.align(), *table.notes]),
            "\n\n".join([f"### {_escape(table.caption)}", rows, *map(_escape, table.notes)]),
        )

    def _add(self, text: str, markdown: str) -> None:
        print(text, end="\n\n", flush=True)
        self._blocks.append(markdown)


def _escape(text: str) -> str:
    return _MARKUP.sub(r"\\\g<0>", " ".join(text.split()))
