# SPDX-License-Identifier: GPL-2.0-only
"""Writes the report of a run or a comparison."""

import base64
import os
from collections.abc import Mapping, Sequence
from importlib import resources
from pathlib import Path

import jinja2

from ..core.comparison import DESCRIPTION_FILE, Comparison
from ..core.files import StrPath
from ..core.results import Results
from ..core.tables import protect
from ..errors import Error
from . import style
from .comparison_page import build_comparison_page
from .content import Page
from .folder import write_files
from .labels import shorten
from .presentation import PLAIN, Presentation
from .run.page import build_run_page

PAGE_NAME = "index.html"


def write_report(
    source: StrPath | Results | Comparison,
    output: StrPath | None = None,
    *,
    labels: Mapping[str, str] | None = None,
    order: Sequence[str] = (),
    highlight: str | None = None,
) -> Path:
    """Writes the page and its figures to the folder `output`, by default `report` in the source's.

    For a comparison, `labels` renames values of the varied keys, `order` lists those that come
    first, and `highlight` is one to stand out. Returns the page's path.
    """
    presentation = Presentation(labels or {}, tuple(order), highlight)
    if not isinstance(source, Results | Comparison):
        source = _open(Path(source))
    if isinstance(source, Results) and presentation != PLAIN:
        raise Error("labels, an order and a highlight are for a comparison, and this is one run")
    if output is None and isinstance(source, Results) and source.is_temporary:
        raise Error("these results are temporary; give write_report, or run, an output folder")
    folder = source.directory / "report" if output is None else Path(output).absolute()
    if folder.suffix == ".html" and not folder.is_dir():
        raise Error(f"the output is a folder for the page and its figures, not '{folder.name}'")
    files = {}
    with style.paper_style():
        if isinstance(source, Results):
            page = build_run_page(source)
        else:
            page = build_comparison_page(source, presentation)
        for section in page.sections:
            for chart in section.charts:
                for suffix, content in style.render(chart.figure).items():
                    files[f"{chart.stem}.{suffix}"] = content
    files[PAGE_NAME] = _render_html(page, files).encode(errors="replace")
    write_files(folder, files)
    return folder / PAGE_NAME


def _open(directory: Path) -> Results | Comparison:
    if os.path.exists(directory / DESCRIPTION_FILE):
        if os.path.exists(directory / "summary.json"):
            raise Error(
                f"'{directory}' holds both a run and a comparison; give each its own folder"
            )
        return Comparison(directory)
    if not os.path.isdir(directory):
        raise Error(
            f"'{directory}' is not a folder; give the one that `dml run` or `compare` wrote"
        )
    return Results(directory)


def _looks_like_formula(cell: str) -> bool:
    # A spreadsheet takes the quotes off pasted text before it looks.
    bare = cell.lstrip().lstrip('"')
    return protect(bare) != bare


def _render_html(page: Page, files: dict[str, bytes]) -> str:
    environment = jinja2.Environment(
        autoescape=True, undefined=jinja2.StrictUndefined, trim_blocks=True, lstrip_blocks=True
    )
    environment.filters["embed"] = lambda png: base64.b64encode(png).decode()
    environment.filters["shorten"] = shorten
    environment.tests["formula"] = _looks_like_formula
    template = resources.files(__package__).joinpath("page.html.jinja").read_text("utf-8")
    return environment.from_string(template).render(page=page, files=files)
