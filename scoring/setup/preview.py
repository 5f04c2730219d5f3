"""What a gold file holds, read before anybody has said which field is which."""

import re
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import islice
from typing import Any, TypedDict

from scoring.errors import Problem, Refusal
from scoring.limits import Limits
from scoring.metrics.answer_match import read_number
from scoring.reading.files import Source, open_rows
from scoring.reading.gold import UNNAMED_COLUMN
from scoring.reading.row_search import BARE, Row, Search, fold
from scoring.reading.values import as_text
from scoring.setup.suggestions import MOST_LABELS, USUAL_NAMES, Field, describe_field

_ROWS_SHOWN = 5
_ROWS_SAMPLED = 500
_MOST_FIELDS = 200
_LONGEST_CELL = 200
_LONGEST_NAME = 40
_ROWS_OF_A_LABEL = 10
_LIST_LINE = re.compile(r"(\[.*[\]…])?")
_ADVICE = "Give a table with a header, JSON records, or one answer on each line."


class Table(TypedDict):
    """One way to read the file, in plain JSON values."""

    is_lines: bool
    row_count: int
    #: Whether the rows lie under their ids in a JSON object.
    is_keyed: bool
    fields: list[Field]
    first_rows: list[list[str]]


class Preview(TypedDict):
    #: The likelier one first.
    tables: list[Table]
    #: Why it cannot be read as rows with named fields.
    problem: str


def preview_gold(source: Source, limits: Limits) -> Preview:
    """Raises `Refusal` if it can be read in no way."""
    tables, problem = [], ""
    try:
        tables.append(_table(source, _search(limits)))
    except Refusal as refusal:
        problem = str(refusal.problems[0])
        if not (lines := _lines(source, limits)) or _names_fields(lines["first_rows"][0][0]):
            raise
        return {"tables": [lines], "problem": problem}
    if lines := _lines(source, limits):
        tables.insert(_has_header(tables[0], lines), lines)
    return {"tables": tables, "problem": problem}


def _search(limits: Limits) -> Search:
    contents = (*USUAL_NAMES["answer"], *USUAL_NAMES["question"])
    return Search(
        id_fields=USUAL_NAMES["id"],
        answer_fields=contents,
        advice=_ADVICE,
        limits=limits,
        guesses_header=True,
    )


def _lines(source: Source, limits: Limits) -> Table | None:
    search = replace(_search(limits), id_fields=("id",), answer_fields=("answer",), reads_lines=True)
    with suppress(Refusal):
        with open_rows(source, search) as rows:
            first = next(rows)
        if first.key == "0" and first.place == "line 1":
            return {**_table(source, search), "is_lines": True}
    return None


def _names_fields(line: str) -> bool:
    """Whether a damaged file was meant as records, so that its lines are no answers."""
    cells = line.replace("\t", ",").replace(";", ",").split(",")
    is_header = len(cells) > 1 and any(_is_usual(cell.strip('"')) for cell in cells)
    return is_header or line in ("[", "[]") or line.lstrip("[ ").startswith("{")


def _is_usual(name: str) -> bool:
    return any(fold(name) in names for names in USUAL_NAMES.values())


def _has_header(table: Table, lines: Table) -> bool:
    """Whether a file that can be read both ways is likelier to name its fields."""
    fields, first_lines = table["fields"], [line for [line] in lines["first_rows"]]
    names = [field["name"] for field in fields]
    if first_lines[0].startswith(("[", "{")):
        # Lists on lines of their own can be read as one long list of rows.
        return len(first_lines) == 1 or not all(_LIST_LINE.fullmatch(line) for line in first_lines)
    if any(map(_is_usual, names)):
        return True
    if any(
        len(name) > _LONGEST_NAME or name.endswith(".") or read_number(name) is not None for name in names
    ):
        return False
    if len(fields) > 1:
        is_filled = all(row[-1] for row in table["first_rows"])
        return is_filled and not any(field["name"] in field["labels"] for field in fields)
    # A table skips the rows that repeat its header.
    is_alone = lines["row_count"] == table["row_count"] + 1
    are_labels = 0 < len(fields[0]["labels"]) * _ROWS_OF_A_LABEL <= table["row_count"]
    return is_alone and (are_labels or fields[0]["kind"] != "text")


def _table(source: Source, search: Search) -> Table:
    sample: list[dict[str, Any]] = []
    distinct: dict[str, set[str]] = defaultdict(set)
    count, is_keyed = 0, False
    with open_rows(source, search) as rows:
        for count, row in enumerate(rows, 1):
            is_keyed = row.key is not None
            fields = dict(_named(row))
            if count <= _ROWS_SAMPLED:
                sample.append(fields)
            for name, value in fields.items():
                if (name in distinct or len(distinct) < _MOST_FIELDS) and len(distinct[name]) <= MOST_LABELS:
                    distinct[name].add(as_text(value).strip())
    if not distinct:
        raise Refusal(Problem("The rows have no named fields.", _ADVICE))
    return {
        "is_lines": False,
        "row_count": count,
        "is_keyed": is_keyed,
        "fields": [
            describe_field(name, [row.get(name) for row in sample], values)
            for name, values in distinct.items()
        ],
        "first_rows": [[_cell(row.get(name)) for name in distinct] for row in sample[:_ROWS_SHOWN]],
    }


def _named(row: Row) -> Iterator[tuple[str, Any]]:
    for name, value in islice(row.fields.items(), _MOST_FIELDS):
        if not UNNAMED_COLUMN.fullmatch(fold(name)):
            yield "answer" if name == BARE else as_text(name).strip()[:_LONGEST_CELL], value


def _cell(value: Any) -> str:
    text = as_text(value).strip()
    return text[:_LONGEST_CELL] + "…" * (len(text) > _LONGEST_CELL)
