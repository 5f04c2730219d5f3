"""A board laid out like a results table in a paper."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import Protocol

from leaderboard.ranking import Row
from leaderboard.standings import Board
from scoring import Column


class WritesNumbers(Protocol):
    """A benchmark, or the number format that a frozen result keeps."""

    def format(self, value: float | None) -> str: ...


@dataclass(frozen=True)
class Cell:
    text: str
    is_best: bool
    ranks: bool


@dataclass(frozen=True)
class Line:
    row: Row
    cells: list[Cell]
    #: The number of the footnote that names the row's source.
    note: int | None


@dataclass(frozen=True)
class Table:
    #: Neighbouring columns under the heading that they share, which may be empty.
    groups: list[tuple[str, list[Column]]]
    references: list[Line]
    teams: list[Line]
    notes: list[str]

    @property
    def has_group_headings(self) -> bool:
        return any(heading for heading, _ in self.groups)


def lay_out(board: Board, numbers: WritesNumbers, teams: Sequence[Row]) -> Table:
    """The reference rows, then the given rows of the board."""
    notes = list(dict.fromkeys(_note(row) for row in (*board.references, *teams) if row.source))

    def line(row: Row) -> Line:
        cells = [
            Cell(
                text=numbers.format(row.values.get(column.key)),
                is_best=_is_best(board, row, column),
                ranks=column.key == board.ranking_metric,
            )
            for column in board.columns
        ]
        return Line(row, cells, notes.index(_note(row)) + 1 if row.source else None)

    groups = [
        (heading, list(columns)) for heading, columns in groupby(board.columns, lambda column: column.group)
    ]
    return Table(groups, [line(row) for row in board.references], [line(row) for row in teams], notes)


def _is_best(board: Board, row: Row, column: Column) -> bool:
    value = row.ranking_value(column.key)
    return row.rank is not None and value is not None and value == board.best[column.key]


def _note(row: Row) -> str:
    return row.source if row.submission_id else f"Reported, not scored here: {row.source}"
