"""A board laid out like a results table in a paper."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from itertools import groupby
from typing import NamedTuple

from leaderboard.ranking import Row
from leaderboard.significance import COMPARED_TEAMS
from leaderboard.standings import Board
from sciboard.submissions.fact_questions import Question
from scoring import Column, Metric
from scoring.metric import UNDEFINED

ROWS_ON_A_PAGE = 100


class Cell(NamedTuple):
    text: str
    is_best: bool
    ranks: bool


@dataclass(frozen=True)
class Line:
    row: Row
    cells: list[Cell]
    #: The number of the footnote that names the row's source.
    note: int | None
    interval: str
    rank_range: str
    #: Empty where the table says it once for all rows.
    method: str
    #: Its answers to the table's questions.
    facts: list[str]

    @property
    def open_range(self) -> str:
        """Empty where the rank is settled."""
        return "" if self.rank_range == str(self.row.rank) else self.rank_range

    @property
    def key(self) -> str:
        """Names a scored line across updates of the page, whichever run of its team counts."""
        return f"team-{self.row.team_id}" if self.row.competes else f"run-{self.row.submission_id}"


@dataclass(frozen=True)
class Table:
    #: Neighbouring columns under the heading that they share, which may be empty.
    groups: list[tuple[str, list[Column]]]
    references: list[Line]
    teams: list[Line]
    notes: list[str]
    #: How the answers of most runs were read.
    usual_method: str
    lower_is_better: list[Column]
    questions: list[Question]
    compared_teams = COMPARED_TEAMS

    @property
    def abbreviations(self) -> str:
        """What the headings of category columns stand for."""
        spelled_out = [
            f"{column.label}: {column.within[1]}"
            for _, columns in self.groups
            for column in columns
            if column.within and not column.label.endswith(column.within[1])
        ]
        return f"{'; '.join(spelled_out)}." if spelled_out else ""

    @property
    def has_open_ranges(self) -> bool:
        return any(line.open_range for line in self.teams)

    @cached_property
    def has_intervals(self) -> bool:
        return any(line.interval for line in (*self.references, *self.teams))

    @property
    def method_note(self) -> str:
        if not self.usual_method:
            return ""
        has_others = any(line.method for line in (*self.references, *self.teams))
        return f"Answers scored here{', unless a row says otherwise' * has_others}: {self.usual_method}."

    @property
    def reading_note(self) -> str:
        """Empty where higher is better throughout, and every team has a score."""
        labels = ", ".join(dict.fromkeys(map(self._name_in_note, self.lower_is_better)))
        is_undefined = any(
            cell.ranks and cell.text == UNDEFINED for line in self.teams for cell in line.cells
        )
        notes = {f"Lower is better in {labels}.": labels, "An undefined score ranks last.": is_undefined}
        return " ".join(note for note, applies in notes.items() if applies)

    def _name_in_note(self, column: Column) -> str:
        """A label that several groups share, like the rank in each track, is named once."""
        alike = [one for _, columns in self.groups for one in columns if one.label == column.label]
        is_shared = len(alike) > 1 and all(one in self.lower_is_better for one in alike)
        return column.label if is_shared else f"{column.group} {column.label}".strip()

    @property
    def has_ranges(self) -> bool:
        return any(line.rank_range for line in self.teams)

    @property
    def team_groups(self) -> list[list[Line]]:
        """The teams' lines, split wherever all those above are significantly better than all below."""
        ranks = [line.row.rank for line in self.teams if line.row.rank]
        if ranks != sorted(ranks):
            return [self.teams]
        groups: list[list[Line]] = []
        current = None
        for line in self.teams:
            if not groups or (current and line.row.group and line.row.group != current):
                groups.append([])
            current = line.row.group or current
            groups[-1].append(line)
        return groups

    @property
    def has_group_headings(self) -> bool:
        return any(heading for heading, _ in self.groups)


def lay_out(board: Board, teams: Sequence[Row]) -> Table:
    """The reference rows, then the given rows of the board."""
    notes = list(dict.fromkeys(_note(row) for row in (*board.references, *teams) if row.source))
    formats = {column.metric: _format_of(board.metric_named(column.metric)) for column in board.columns}
    usual_method, questions, ranking = _usual_method(board), board.shown_questions, board.ranking

    def cell(row: Row, column: Column) -> Cell:
        key = column.key
        value = row.ranking_value(key)
        is_undefined = value is None and _is_scored(row, column)
        text = UNDEFINED if is_undefined else _written(formats[column.metric], row.values.get(key))
        is_best = value is not None and row.rank is not None and value == board.best[key]
        return Cell(text, is_best, key == board.ranking_metric)

    def line(row: Row) -> Line:
        cells = [cell(row, column) for column in board.columns]
        note = notes.index(_note(row)) + 1 if row.source else None
        method = "" if row.method == usual_method else row.method
        facts = [row.facts.get(question.key, "") for question in questions]
        return Line(row, cells, note, written_interval(row, ranking), _written_range(row), method, facts)

    groups = [
        (heading, list(columns)) for heading, columns in groupby(board.columns, lambda column: column.group)
    ]
    references = list(map(line, board.references))
    return Table(
        groups, references, list(map(line, teams)), notes, usual_method, board.lower_is_better, questions
    )


def lay_out_for_screen(board: Board, teams: Sequence[Row]) -> Table:
    """With the ranking figure first, where a narrow screen still shows it."""
    ranking = [
        replace(column, label=f"{column.group} {column.label}".strip(), group="")
        for column in board.columns
        if column.key == board.ranking_metric
    ]
    others = [column for column in board.columns if column.key != board.ranking_metric]
    return lay_out(replace(board, columns=ranking + others), teams)


def written_interval(row: Row, metric: Metric) -> str:
    """A dash would be misread beside a minus sign."""
    ends = [_written(_format_of(metric), end) for end in row.interval or ()]
    return (" to " if any(end.startswith("-") for end in ends) else "–").join(ends)


def _format_of(metric: Metric) -> Callable[[float | None], str]:
    return (metric.display or metric).format


@lru_cache(maxsize=8192)
def _written(write: Callable[[float | None], str], value: float | None) -> str:
    """Rounding as on paper is slow, and a new result leaves nearly all of a page's figures as they were."""
    return write(value)


def _usual_method(board: Board) -> str:
    """That of several runs, and of more than half. A sample's size always stays beside its figures."""
    methods = Counter(row.method for row in board.rows if row.submission_id and not row.is_sample)
    return next((method for method, runs in methods.items() if runs > max(1, methods.total() / 2)), "")


def _written_range(row: Row) -> str:
    """A range that reaches the last of the compared teams may go on beyond them."""
    if row.rank_range is None:
        return ""
    best, worst = row.rank_range
    return (str(best) if best == worst else f"{best}–{worst}") + ("+" if worst == COMPARED_TEAMS else "")


def _is_scored(row: Row, column: Column) -> bool:
    """A dash is for a figure that a source does not give, or a category of which the run has no item."""
    return row.submission_id is not None and not column.within and column.key in row.values


def _note(row: Row) -> str:
    return row.source if row.submission_id else f"Reported, not scored here: {row.source}"
