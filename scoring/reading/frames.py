"""Rows from a pandas DataFrame."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd

from scoring.reading.row_search import Row, Search, fold
from scoring.reading.tables import table_rows


def frame_rows(frame: pd.DataFrame, search: Search) -> Iterator[Row]:
    has_id = any(fold(str(name)) in search.id_fields for name in frame.columns)
    # An unnamed index of numbers holds positions, which must not pass for ids.
    if not has_id and frame.index.names == [None] and not pd.api.types.is_numeric_dtype(frame.index):
        frame = frame.rename_axis("id")
    levels = [name for name in frame.index.names if name is not None and name not in frame.columns]
    frame = frame.reset_index(levels) if levels else frame
    names = [str(name) for name in frame.columns]
    columns = [_cells(column, fold(str(name)) in search.id_fields) for name, column in frame.items()]
    rows = ((f"row {number}", list(cells)) for number, cells in enumerate(zip(*columns, strict=True), 1))
    return table_rows(names, rows, search)


def _cells(column: "pd.Series[Any]", is_id: bool) -> Iterator[Any]:
    # pandas turns whole numbers into floats once their column has a gap.
    if pd.api.types.is_float_dtype(column) and (is_id or column.hasnans):
        column = column.convert_dtypes()
    return ("" if value is None else value for value in map(_plain, column.array))


def _plain(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _plain(one) for key, one in value.items()}
    if pd.api.types.is_list_like(value):
        return [_plain(one) for one in value]
    if pd.isna(value):
        return None
    # By way of its shortest spelling, or a single-precision 0.1 would become 0.10000000149.
    if isinstance(value, np.floating):
        return float(str(value))
    return value.item() if isinstance(value, np.generic) else value
