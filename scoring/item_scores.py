"""Per-item statistics: all that is needed to compute any metric over any subset of items."""

import io
import json
from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
#: An array for each statistic, by name.
Columns = Mapping[str, Floats]
#: How often each item counts: once in a score, and from 0 times upwards in a resample.
Weights = NDArray[np.intp]


@dataclass(frozen=True)
class ItemScores:
    #: In the order of the gold's items.
    columns: Columns
    #: The answer that the grader took from each prediction, where that differs from its text.
    extracted: tuple[str, ...] | None = None
    #: Teams read these, so they never depend on the gold's answers, order or hidden fields.
    warnings: tuple[str, ...] = ()
    #: A few words for the leaderboard row on how the answers were obtained, if there is a choice.
    method: str = ""

    def to_bytes(self) -> bytes:
        notes = {"extracted": self.extracted, "warnings": self.warnings, "method": self.method}
        header = json.dumps({"columns": list(self.columns), **notes}).encode()
        buffer = io.BytesIO()
        values = np.stack(list(self.columns.values()))
        np.savez_compressed(buffer, header=np.frombuffer(header, dtype=np.uint8), values=values)
        return buffer.getvalue()

    @classmethod
    def from_bytes(cls, data: bytes) -> "ItemScores":
        with np.load(io.BytesIO(data), allow_pickle=False) as arrays:
            header = json.loads(arrays["header"].tobytes())
            columns = dict(zip(header["columns"], arrays["values"], strict=True))
        extracted = None if header["extracted"] is None else tuple(header["extracted"])
        return cls(columns, extracted, tuple(header["warnings"]), header["method"])
