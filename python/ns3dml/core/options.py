# SPDX-License-Identifier: GPL-2.0-only
"""Command lines."""

import argparse
from typing import NoReturn

from ..errors import Error


class Parser(argparse.ArgumentParser):
    """A mistake gives one line, as all bad input does."""

    def __init__(self, command: str, description: str) -> None:
        super().__init__(f"dml {command}", description=description, allow_abbrev=False)

    def error(self, message: str) -> NoReturn:
        raise Error(f"{message}; see '{self.prog} --help'")
