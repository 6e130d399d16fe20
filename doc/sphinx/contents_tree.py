# SPDX-License-Identifier: GPL-2.0-only
"""Makes Sphinx's tree of pages from the main page's table of contents.

That table is plain Markdown, which a git host can show. A page that it lacks gives a warning,
except for the notes beside the code, which are reached only by links.
"""

import re

from sphinx.application import Sphinx
from sphinx.util.typing import ExtensionMetadata

_GROUP = re.compile(r"^\| \*\*(.+?)\*\* \|(.*)\|$", re.MULTILINE)
_PAGE = re.compile(r"\[([^]]+)\]\(([^)#]+)\.md\)")


def _append_trees(app: Sphinx, page: str, source: list[str]) -> None:
    if page != app.config.root_doc:
        return
    for caption, links in _GROUP.findall(source[0]):
        entries = "\n".join(f"{title} <{name}>" for title, name in _PAGE.findall(links))
        source[0] += f"\n```{{toctree}}\n:hidden:\n:caption: {caption}\n\n{entries}\n```\n"


def _leave_out_notes(app: Sphinx, page: str, source: list[str]) -> None:
    if page.endswith("/README"):
        source[0] = f"---\norphan: true\n---\n{source[0]}"


def setup(app: Sphinx) -> ExtensionMetadata:
    app.connect("source-read", _append_trees)
    app.connect("source-read", _leave_out_notes)
    return {"parallel_read_safe": True}
