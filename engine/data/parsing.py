"""The rows under a header, parsed by pandas."""

import io
from collections.abc import Collection
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from ..arrays import Indices
from .numbers import NO_NUMBER, is_number
from .records import Layout

_NO_NUMBER = ["NaN", *(text for word in NO_NUMBER for text in (word, word.upper(), word.title()))]
_NO_NUMBER += [f" {text}" for text in _NO_NUMBER]


class _NotAllNumbers(Exception):
    pass


def suits_floats(cell: str) -> bool:
    # Asked for floats, pandas would turn a column of TRUE and FALSE into numbers.
    return is_number(cell) or cell in _NO_NUMBER


@dataclass(frozen=True, slots=True)
class Parser:
    """Reads the columns at `positions` as text, or as `floats` if pandas can read all of those."""

    layout: Layout
    positions: Collection[int]
    floats: Collection[int]
    mark: str

    def parse(self, data: bytes, start: int, line: int) -> tuple[dict[int, Any], Indices]:
        """The cells by position; and the line of each row, then the line after the last."""
        with suppress(_NotAllNumbers):
            return self._parse(data, start, line)
        return replace(self, floats=())._parse(data, start, line)

    def _parse(self, data: bytes, start: int, line: int) -> tuple[dict[int, Any], Indices]:
        jobs, lines = [], []
        # pandas releases the GIL, so it parses some blocks while the next is checked.
        pool = ThreadPoolExecutor(2)
        try:
            for block, bounds in self.layout.blocks(data, start, line):
                jobs.append(pool.submit(self._read, memoryview(data)[block], len(bounds) - 1))
                lines.append(bounds[:-1])
            frames = [job.result() for job in jobs]
        finally:
            pool.shutdown(cancel_futures=True)
        cells = {at: self._join(frames, at) for at in self.positions}
        return cells, np.concatenate([*lines, bounds[-1:]])

    def _read(self, text: memoryview, rows: int) -> Any:
        separator, width = self.layout.separator, self.layout.width
        # pandas 3.1 turns categories that all look like numbers into numbers, losing 010 and
        # 1.50. A first row with a word for "no value" in each column of text prevents that.
        guard = separator.join("0" if at in self.floats else "#NULL!" for at in range(width))
        data = f"{guard}\n".encode() + text
        try:
            frame = pd.read_csv(
                io.BytesIO(data),
                sep=separator,
                header=None,
                usecols=sorted(self.positions),
                dtype={at: float if at in self.floats else "category" for at in self.positions},
                decimal=self.mark,
                keep_default_na=False,
                na_values=dict.fromkeys(self.floats, _NO_NUMBER),
                skip_blank_lines=False,
                # This slows pandas by half, and matters only before a quotation mark.
                skipinitialspace=b'"' in data and b' "' in data,
                low_memory=False,
            )
        except ValueError:
            raise (_NotAllNumbers() if self.floats else self._unreliable()) from None
        if len(frame) != rows + 1:
            raise self._unreliable()
        return frame.iloc[1:]

    def _join(self, frames: list[Any], at: int) -> Any:
        if at in self.floats:
            return np.concatenate([frame[at].to_numpy() for frame in frames])
        return pd.api.types.union_categoricals([frame[at].array for frame in frames])

    def _unreliable(self) -> Exception:
        return self.layout.request.refuse(
            "the rows of this file cannot be told apart reliably",
            "Check its quotation marks, or save it again from a spreadsheet.",
        )
