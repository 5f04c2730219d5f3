"""CSV that a spreadsheet opens without running any of it."""

import csv
import io
import math
import re
from collections.abc import Iterable, Sequence

from scoring import Benchmark, ItemScores

_FORMULA = re.compile(r"\s*[=+\-@]|[\t\r]")
_SIGNED_NUMBER = re.compile(r"[+-]\d+(\.\d+)?")


def as_text_cell(text: str) -> str:
    """An apostrophe keeps a spreadsheet from running the text as a formula."""
    return f"'{text}" if _FORMULA.match(text) and not _SIGNED_NUMBER.fullmatch(text) else text


def csv_text(rows: Iterable[Iterable[object]]) -> str:
    """Texts are guarded, numbers stay numbers, and None is an empty cell."""
    text = io.StringIO()
    csv.writer(text).writerows(
        [as_text_cell(cell) if isinstance(cell, str) else cell for cell in row] for row in rows
    )
    return text.getvalue()


def item_scores_csv(
    benchmark: Benchmark, ids: Sequence[str], scores: ItemScores, positions: Iterable[int] | None = None
) -> str:
    columns: dict[str, Sequence[str]] = {"id": ids}
    for name in benchmark.item_metrics:
        values = scores.columns[name].tolist()
        columns[name] = [str(value).removesuffix(".0") if math.isfinite(value) else "" for value in values]
    if scores.extracted is not None:
        columns["extracted"] = scores.extracted
    rows = list(zip(*columns.values(), strict=True))
    return csv_text([list(columns), *(rows if positions is None else (rows[at] for at in positions))])
