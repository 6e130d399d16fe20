# SPDX-License-Identifier: GPL-2.0-only
"""The command line of `dml report`."""

import gc

from ..core.options import Parser


def main(arguments: list[str]) -> int:
    purpose = "Writes one HTML page for a run or a comparison, and its figures as PDF and PNG."
    parser = Parser("report", purpose)
    parser.add_argument("source", metavar="DIR", help="the results of `dml run` or `dml compare`")
    parser.add_argument("-o", "--output", metavar="OUT", help="a folder; by default DIR/report")
    add = parser.add_argument
    add("--label", nargs=2, action="append", default=[], metavar=("VALUE", "TEXT"), help="renames")
    add("--order", nargs="+", default=[], metavar="VALUE", help="the values that come first")
    add("--highlight", metavar="VALUE", help="the value that is to stand out")
    options = parser.parse_args(arguments)

    # Embedding fonts makes so many objects that collecting them took a sixth of the time.
    gc.set_threshold(100_000)
    # Here, so that --help need not wait for Matplotlib.
    from .page import write_report

    page = write_report(
        options.source,
        options.output,
        labels=dict(options.label),
        order=options.order,
        highlight=options.highlight,
    )
    print(f"Report: {page}")
    return 0
