# SPDX-License-Identifier: GPL-2.0-only
"""Gradient compression."""

from abc import ABC, abstractmethod


class Compressor(ABC):
    """Shrinks a job's messages. It is asked when the job starts, and not in each iteration."""

    @abstractmethod
    def compress(self, size: int, values: int, summed: int) -> int:
        """The bytes to send for `size` bytes, which are `values` sums over `summed` workers."""
