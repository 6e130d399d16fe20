# SPDX-License-Identifier: GPL-2.0-only
"""Reads the columns that a report needs, and refuses files that are damaged."""

from __future__ import annotations

import os
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pandas as pd

from ..errors import Error
from ..tables import unprotect

_CHUNK_ROWS = 250_000

# For each file: its text columns, its numbers, and the numbers that may be empty.
_COLUMNS = {
    "jobs": (
        "name status model sync",
        "arrival_s iterations bytes_sent workers servers restarts iterations_skipped unsettled",
        "start_s finish_s jct_s mean_iteration_s jct_error_s",
    ),
    "flows": ("kind", "bytes start_s", "fct_s slowdown ideal_fct_s"),
    "iterations": ("job", "count start_s duration_s compute_s skipped", ""),
    "decisions": ("job decision hosts server_hosts", "time_s", ""),
    "links": (
        "from to",
        "rate_bps bytes peak_queue_bytes ecn_marks pfc_pauses drops",
        "mean_rate_bps",
    ),
    "congestion": ("", "start_s end_s peak_queue_bytes ecn_marks pfc_pauses drops", ""),
    "queue": ("from to", "time_s link priority bytes peak_bytes", ""),
}
# Version 0.1.0 did not write them.
_LATER_COLUMNS = {"ideal_fct_s", "mean_rate_bps"}


def damaged(path: Path, cause: str) -> Error:
    return Error(f"'{path}' is damaged: {cause}")


def read_whole(directory: Path, stem: str) -> pd.DataFrame:
    return pd.concat(read_chunks(directory, stem), ignore_index=True)


def read_chunks(directory: Path, stem: str) -> Iterator[pd.DataFrame]:
    """At least one chunk, so that memory need not grow with the file."""
    path = directory / f"{stem}.csv"
    texts, required, optional = (names.split() for names in _COLUMNS[stem])
    types = dict.fromkeys(texts, "str") | dict.fromkeys(required + optional, "float64")
    try:
        _require_whole_last_line(path)
        with pd.read_csv(
            path,
            usecols=[
                name
                for name in types
                if name not in _LATER_COLUMNS or name in pd.read_csv(path, nrows=0)
            ],
            dtype=types,
            keep_default_na=False,
            na_values={name: [""] for name in required + optional},
            chunksize=_CHUNK_ROWS,
        ) as reader:
            for chunk in reader:
                for name in _LATER_COLUMNS.intersection(types).difference(chunk.columns):
                    chunk[name] = np.nan
                for name in required + optional:
                    values = chunk[name].dropna() if name in optional else chunk[name]
                    if not (np.isfinite(values) & (values >= 0)).all():
                        raise damaged(path, f"a cell of '{name}' is empty or out of range")
                for name in {"name", "job", "model", "from", "to"}.intersection(texts):
                    chunk[name] = unprotect(chunk[name])
                yield chunk
    except OSError as error:
        raise Error(f"cannot read '{path}': {error.strerror}") from error
    except ValueError as error:
        raise damaged(path, str(error).strip()) from error


def _require_whole_last_line(path: Path) -> None:
    with path.open("rb") as file:
        file.seek(max(0, file.seek(0, os.SEEK_END) - 1))
        if file.read(1) != b"\n":
            raise damaged(path, "its last line is cut off")
