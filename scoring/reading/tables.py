"""What CSV files and worksheets share: a header somewhere near the top, and rows of cells below it."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from scoring.errors import Problem, Refusal
from scoring.reading.findings import past_limit, quote
from scoring.reading.row_search import Row, Search, fold
from scoring.reading.values import as_text

#: How far down the header is looked for.
HEADER_DEPTH = 50
#: Blank rows are skipped, but take time: this many times the limit on rows may be there in all.
BLANK_FACTOR = 3

_MARKDOWN_FENCE = ["```"]

Cells = Sequence[Any]


def header_likeness(cells: Cells, search: Search) -> int:
    """0 for a row that names no known field. A title that happens to name one ranks below a header."""
    names = {fold(cell) for cell in cells if isinstance(cell, str)} - {""}
    known = sum(not names.isdisjoint(fields) for fields in (search.id_fields, search.answer_fields))
    if search.guesses_header and not known:
        is_split = not any("\t" in cell or ";" in cell for cell in cells if isinstance(cell, str))
        return min(len(names), 1 + is_split)
    return known and 2 * known + (len(names) > 1)


def no_header(search: Search) -> Refusal:
    what = f"No header row with known column names is in the first {HEADER_DEPTH} rows."
    return Refusal(Problem(what, search.advice))


def too_wide(cells: int, names: int, place: str) -> Problem:
    what = f"The row has {cells:,} cells, but the header has {names:,}."
    return Problem(
        what, "Put a value that holds the separator in double quotes, or name the extra column.", place
    )


def table_rows(header: Cells, body: Iterable[tuple[str, Cells]], search: Search) -> Iterator[Row]:
    """`body` gives the place and the cells of each row below the header. An empty cell is ""."""
    names = [as_text(cell).strip() for cell in header]
    while names and not names[-1]:
        names.pop()
    twins = _twin_columns(names, search)
    for number, (place, cells) in enumerate(body):
        if number > BLANK_FACTOR * search.limits.rows + HEADER_DEPTH:
            raise past_limit(search.limits, "rows")
        if _is_blank(cells) or cells in (header, _MARKDOWN_FENCE):
            continue
        if len(cells) > len(names) and not _is_blank(cells[len(names) :]):
            search.findings.problem(too_wide(len(cells), len(names), place))
        elif len(cells) < len(names):
            cells = [*cells, *[""] * (len(names) - len(cells))]
        for first, second in twins:
            if cells[first] != cells[second]:
                what = f"Two columns are named {quote(names[first])}, and they differ."
                raise Refusal(Problem(what, "Rename or remove one.", place))
        yield Row(place, dict(zip(names, cells, strict=False)), flat=True)


def _is_blank(cells: Cells) -> bool:
    return all(isinstance(cell, str) and not cell.strip() for cell in cells)


def _twin_columns(names: Sequence[str], search: Search) -> list[tuple[int, int]]:
    first: dict[str, int] = {}
    pairs = ((first.setdefault(fold(name), at), at) for at, name in enumerate(names) if search.knows(name))
    return [(earlier, at) for earlier, at in pairs if earlier != at]
