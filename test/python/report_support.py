# SPDX-License-Identifier: GPL-2.0-only
"""Small runs whose results can be worked out by hand, and ways to look into their pages."""

import warnings

import numpy as np

from ns3dml import Results, Scenario, SimulationWarning
from ns3dml.report import style
from ns3dml.report.run.page import build_run_page

AWKWARD_NAMES = [
    "<script>alert(1)</script>",
    "=1+1",
    "$x^{$",
    "_a",
    "'single'",
    '"=2+2"',
    "训练",
    "NA",
    "x" * 150 + "1" + "y" * 150,
    "x" * 150 + "2" + "y" * 150,
]


def job(name, iterations, **keys):
    """Each iteration takes one second: a lone worker sends nothing."""
    model = {"gradient": "1kB", "compute": "1s"}
    return {"name": name, "model": model, "workers": 1, "iterations": iterations} | keys


def simulate(folder, **keys):
    keys = {"topology": {"kind": "star", "hosts": 2}, "network": {"transport": "fluid"}} | keys
    with warnings.catch_warnings(action="ignore", category=SimulationWarning):
        return Scenario(keys).run(folder / "out").directory


def page_of(folder):
    with style.paper_style():
        return build_run_page(Results(folder))


def chart(page, stem):
    (found,) = [c for section in page.sections for c in section.charts if c.stem == stem]
    return found


def section(page, title):
    (found,) = [section for section in page.sections if section.title == title]
    return found


def row_labels(axes):
    return [label.get_text() for label in axes.get_yticklabels()]


def legend_labels(figure):
    return [text.get_text() for text in figure.legends[0].get_texts()]


def share_at(line, value):
    """Reads a drawn distribution function."""
    return line.get_ydata()[np.searchsorted(line.get_xdata(), value, side="right") - 1]
