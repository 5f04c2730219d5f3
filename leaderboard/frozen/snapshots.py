"""All that a frozen result shows, in a form that needs neither the database nor the grader."""

from dataclasses import dataclass, field, replace
from typing import Any, Literal

from django.contrib.auth.models import AnonymousUser
from pydantic import TypeAdapter

from leaderboard.ranking import Row
from leaderboard.rules import SliceRule, slice_rule
from leaderboard.standings import Board, board_of, compute_board
from sciboard.competitions.models import Part, Phase
from sciboard.competitions.rules import shown_part
from sciboard.submissions.selection import board_scores
from scoring import Column, Display, Metric
from scoring.metric import rounded_text


@dataclass(frozen=True)
class NumberFormat:
    scale: int
    decimals: int
    #: False in the results of release 0.1.0, whose digits may have been cited.
    rounds_half_up: bool = False

    def format(self, value: float | None) -> str:
        if value is None:
            return "–"
        if self.rounds_half_up:
            return rounded_text(value, self.decimals, self.scale)
        return f"{self.scale * value:.{self.decimals}f}"


@dataclass(frozen=True, kw_only=True)
class Snapshot:
    """Stored for good. A field that is added here, to `Row` or to `Column` needs a default."""

    format: Literal[1] = 1
    competition: str
    phase: str
    is_sample: bool
    #: None on an archived board, like `items`.
    gold_version: int | None
    signature: str
    part: Part
    items: int | None
    ranking_metric: str
    ranking_label: str
    numbers: NumberFormat
    columns: list[Column]
    #: How many items stand behind each column that shows one category, by its key.
    category_items: dict[str, int]
    rows: list[Row]
    #: The submissions that could not be scored, and that the organizer chose to freeze without.
    left_out: tuple[int, ...] = ()
    selection: Phase.Selection | None = None
    #: By metric, where it is not shown as `numbers` says.
    own_numbers: dict[str, NumberFormat] = field(default_factory=dict)
    lower_is_better: tuple[str, ...] = ()

    def metric_named(self, name: str) -> Metric:
        display = self.own_numbers.get(name, self.numbers)
        return Metric(name, name, higher_is_better=name not in self.lower_is_better, display=display)

    def board(self, slices: SliceRule) -> Board:
        """Without the categories that the organizers have hidden since."""
        hidden = {
            column.key
            for column in self.columns
            if column.within and not slices.allows(column.within[0], self.category_items.get(column.key, 0))
        }
        rows = [
            replace(row, values={key: value for key, value in row.values.items() if key not in hidden})
            if row.submission_id
            else row
            for row in self.rows
        ]
        return board_of(rows, self.columns, self.ranking_metric, self.metric_named)


_adapter = TypeAdapter(Snapshot)


def to_stored(snapshot: Snapshot) -> Any:
    return _adapter.dump_python(snapshot, mode="json")


def from_stored(stored: Any) -> Snapshot:
    return _adapter.validate_python(stored)


def take_snapshot(phase: Phase) -> Snapshot:
    """The live board, with the columns that a visitor may see."""
    part, benchmark = shown_part(phase), phase.benchmark
    board = compute_board(phase, part, slice_rule(AnonymousUser(), phase))
    score = board_scores(phase, part).first()
    return Snapshot(
        competition=phase.competition.title,
        phase=phase.title,
        is_sample=phase.competition.is_sample,
        gold_version=phase.split.gold.number if phase.split.gold else None,
        signature=phase.split.shown_signature,
        part=part,
        items=score.items if score else None,
        ranking_metric=phase.ranking_metric,
        ranking_label=phase.ranking_label,
        numbers=_number_format(benchmark.as_percent, len(benchmark.format(0).partition(".")[2])),
        columns=board.columns,
        category_items={key: cell["items"] for key, cell in score.category_columns.items()} if score else {},
        # Teams fill these in later, and must be able to take them back.
        rows=[replace(row, facts={}, link="") for row in board.rows],
        selection=Phase.Selection(phase.selection),
        own_numbers={
            one.name: _number_format(one.display.style == "percent", one.display.digits)
            for one in benchmark.metrics
            if isinstance(one.display, Display)
        },
        lower_is_better=tuple(one.name for one in benchmark.metrics if not one.higher_is_better),
    )


def _number_format(as_percent: bool, decimals: int) -> NumberFormat:
    return NumberFormat(100 if as_percent else 1, decimals, rounds_half_up=True)
