# SPDX-License-Identifier: GPL-2.0-only
"""CSV files in which text stays text, for pandas and for spreadsheets."""

from __future__ import annotations

import csv
import io
import re
from collections.abc import Collection, Iterable, Iterator
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from ..errors import Error

_CHUNK_ROWS = 250_000
_FORMULA = re.compile(r"\s*[=+\-@']")

# Before 3.1, pandas may by default be wrong in a number's last digit.
_IS_OLD_PANDAS = [int(part) for part in pd.__version__.split(".")[:2]] < [3, 1]
_EXACT_NUMBERS: dict[str, Any] = {"float_precision": "round_trip"} if _IS_OLD_PANDAS else {}


def protect(text: str) -> str:
    """Puts an apostrophe before text that a spreadsheet would take for a formula."""
    return "'" + text if _FORMULA.match(text) else text


def _unprotect(cells: pd.Series[str]) -> pd.Series[str]:
    """Each text is looked at once, however many rows it has."""
    codes, distinct = pd.factorize(cells)
    texts = np.array([text.removeprefix("'") for text in distinct], object)
    return pd.Series(texts[codes], cells.index, dtype=str)


def format_csv(header: Iterable[str], rows: Iterable[Iterable[Any]]) -> str:
    text = io.StringIO()
    # Some spreadsheets also split at a semicolon outside quotes.
    writer = csv.writer(text, lineterminator="\n", quoting=csv.QUOTE_NONNUMERIC)
    writer.writerow(header)
    for row in rows:
        cells = (None if pd.isna(cell) else cell for cell in row)
        writer.writerow(protect(cell) if isinstance(cell, str) else cell for cell in cells)
    return text.getvalue()


def read_table(path: Path, text_columns: Collection[str]) -> pd.DataFrame:
    return pd.concat(read_chunks(path, text_columns))


def read_chunks(path: Path, text_columns: Collection[str]) -> Iterator[pd.DataFrame]:
    """At least one. Only an empty cell is missing, so a job may be named `NA` or `007`."""
    try:
        with pd.read_csv(
            path,
            dtype=dict.fromkeys(text_columns, str),
            keep_default_na=False,
            na_values=[""],
            low_memory=False,
            chunksize=_CHUNK_ROWS,
            **_EXACT_NUMBERS,
        ) as reader:
            for chunk in reader:
                for column in chunk.columns:
                    if column in text_columns:
                        chunk[column] = _unprotect(chunk[column].fillna(""))
                    elif chunk.empty:
                        chunk[column] = chunk[column].astype(float)
                    elif not pd.api.types.is_numeric_dtype(chunk[column]):
                        raise ValueError(f"{column!r:.40} is no column of numbers")
                yield chunk
    except OSError as error:
        raise Error(f"cannot read '{path}': {error.strerror}") from error
    except ValueError as error:
        raise Error(f"'{path}' is not as dml wrote it: {str(error).strip()}") from error
