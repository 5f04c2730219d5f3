"""A phase's board: its rows ranked, and cached for each revision."""

import math
from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import NamedTuple

from leaderboard.board_rows import BoardRows, read_rows, settings_of, updated_rows
from leaderboard.cache import VersionedCache
from leaderboard.headline import Headline, headline_of
from leaderboard.ranking import TEAM, Row, rank, ranking_value
from leaderboard.rules import SliceRule, slice_rule
from leaderboard.significance import with_rank_ranges
from sciboard.accounts.models import Viewer
from sciboard.competitions.models import Part, Phase
from sciboard.competitions.rules import can_view_board, shown_part
from sciboard.submissions.fact_questions import Question
from sciboard.submissions.facts import Facts
from sciboard.submissions.models import Score
from sciboard.text import isolated
from scoring import Column, Metric

#: A figure takes about 70 bytes, and the rest of a row as much as twenty figures.
_FIGURES_FOR_A_ROW = 20
#: Room for two wide boards of 10,000 teams, such as the organizers' and everybody else's.
_CACHED_FIGURES = 700_000
#: Slices, filters and so on are cached apart, so that they never push out the board that they are made from.
_CACHED_FIGURES_OF_VIEWS = 350_000
_ANSWERS_IN_A_MENU = 50


@dataclass(frozen=True)
class Category:
    breakdown: str
    breakdown_label: str
    name: str
    #: None where the figures are reported from a source, or the viewer may not know.
    items: int | None

    @property
    def key(self) -> str:
        """Its name in addresses."""
        return f"{self.breakdown}:{self.name}"


@dataclass(frozen=True)
class Board:
    #: Best first unless sorted otherwise, with the reference rows where their scores put them.
    rows: list[Row]
    columns: list[Column]
    ranking_metric: str
    #: Says how a column's metric is shown, and which way is better.
    metric_named: Callable[[str], Metric] = field(compare=False)
    #: The best value of each column among all ranked teams, whichever of them a search has left.
    best: Mapping[str, float | None]
    part: Part = Part.ALL
    #: How many items the part has. None while nothing is scored.
    items: int | None = None
    #: Those that the viewer may slice it by.
    categories: Sequence[Category] = ()
    #: The one that it is sliced by.
    within: Category | None = None
    #: The parameter `sort` that its rows follow, if any.
    sort: str = ""
    #: Of all its teams, whichever of them a search has left.
    headline: Headline | None = None
    #: The fact sheet.
    questions: Sequence[Question] = ()
    #: The commonest answers on the whole board, by their questions' keys.
    usual_answers: Mapping[str, Sequence[str]] = field(default_factory=dict)
    #: The facts that it is filtered by.
    filters: Facts = field(default_factory=dict)

    @cached_property
    def ranking(self) -> Metric:
        return self.metric_named(self.ranking_metric)

    @cached_property
    def references(self) -> list[Row]:
        return [row for row in self.rows if row.kind != TEAM]

    @property
    def foremost_references(self) -> list[Row]:
        """The first human row and the first baseline that have a ranking figure."""
        scored = [row for row in self.references if row.values.get(self.ranking_metric) is not None]
        return [
            next(row for row in scored if row.kind == kind)
            for kind in dict.fromkeys(row.kind for row in scored)
        ]

    @cached_property
    def teams(self) -> list[Row]:
        return [row for row in self.rows if row.kind == TEAM]

    @cached_property
    def ranked(self) -> list[Row]:
        return [row for row in self.rows if row.rank]

    @property
    def shown_questions(self) -> list[Question]:
        return [one for one in self.questions if one.is_on_board and self.usual_answers.get(one.key)]

    @property
    def filter_text(self) -> str:
        chosen = (one for one in self.questions if one.key in self.filters)
        return " and ".join(f"{isolated(one.label)} “{isolated(self.filters[one.key])}”" for one in chosen)

    @property
    def lower_is_better(self) -> list[Column]:
        return [column for column in self.columns if not self.metric_named(column.metric).higher_is_better]

    @property
    def breakdowns(self) -> dict[str, str]:
        """The label of each breakdown that has a category to show, by its name."""
        return {category.breakdown: category.breakdown_label for category in self.categories}


class _Built(NamedTuple):
    board: Board
    rows: BoardRows


def _figures_in(board: Board) -> int:
    return (len(board.rows) + 1) * (len(board.columns) + _FIGURES_FOR_A_ROW)


_boards = VersionedCache[_Built](_CACHED_FIGURES, lambda built: _figures_in(built.board))
_views = VersionedCache[Board](_CACHED_FIGURES_OF_VIEWS, _figures_in)


def cached_board(phase: Phase, name: Hashable, compute: Callable[[], Board]) -> Board:
    """Computed once for each revision. `name` must differ wherever viewers see different boards."""
    return updated_board(phase, name, lambda _: compute())


def updated_board(phase: Phase, name: Hashable, compute: Callable[[Board | None], Board]) -> Board:
    """As `cached_board`, but `compute` is given the board of another revision, if one is cached."""
    return _views.update((phase.pk, name), (phase.competition.revision, settings_of(phase)), compute)


def board_shown_to(viewer: Viewer, phase: Phase) -> Board | None:
    """None while the phase hides its board from the viewer."""
    if not can_view_board(viewer, phase):
        return None
    part, slices = shown_part(phase), slice_rule(viewer, phase)

    def build(earlier: _Built | None) -> _Built:
        if earlier and (rows := updated_rows(earlier.rows, phase, part, slices)):
            is_same = rows.scored == earlier.rows.scored
            return _Built(
                earlier.board if is_same else _ranked(phase, part, slices, rows, earlier.board), rows
            )
        rows = read_rows(phase, part, slices)
        return _Built(_ranked(phase, part, slices, rows), rows)

    version = phase.competition.revision, settings_of(phase)
    return _boards.update((phase.pk, part, slices), version, build).board


def compute_board(phase: Phase, part: Part, slices: SliceRule, gold_id: int | None = None) -> Board:
    """From scratch, on the split's gold or on another of its versions."""
    return _ranked(phase, part, slices, read_rows(phase, part, slices, gold_id))


def _ranked(
    phase: Phase, part: Part, slices: SliceRule, read: BoardRows, earlier: Board | None = None
) -> Board:
    """`earlier` is the same board with other runs of some teams."""
    metric, benchmark = phase.ranking, phase.benchmark
    rows = with_rank_ranges(rank(read.unranked, metric), metric, part)
    # The same object each time, so that the table finds the figures that it has written.
    metric_named = earlier.metric_named if earlier else benchmark.metric_named
    board = replace(
        board_of(rows, benchmark.columns, metric.name, metric_named),
        part=part,
        headline=headline_of(rows, metric, part),
        questions=read.questions,
        usual_answers={question.key: _usual_answers(rows, question.key) for question in read.questions},
    )
    # Which items fall in which category depends on the gold alone, so any full score will do.
    scored = next((row.evaluation_id for row in rows if row.evaluation_id and not row.is_sample), None)
    if scored and earlier and earlier.items:
        return replace(board, items=earlier.items, categories=earlier.categories)
    if score := Score.objects.filter(evaluation=scored, part=part).only("items", "breakdowns").first():
        return replace(board, items=score.items, categories=_allowed(phase, score, slices))
    return replace(board, categories=_reported_categories(phase, board))


def board_of(
    rows: list[Row], columns: Iterable[Column], ranking_metric: str, metric_named: Callable[[str], Metric]
) -> Board:
    """Without the columns in which no row has a figure."""
    filled = [
        column
        for column in columns
        if column.key == ranking_metric or any(row.values.get(column.key) is not None for row in rows)
    ]
    return Board(rows, filled, ranking_metric, metric_named, best_values(rows, filled, metric_named))


def best_values(
    rows: list[Row], columns: Iterable[Column], metric_named: Callable[[str], Metric]
) -> dict[str, float | None]:
    ranked = [row.values for row in rows if row.rank]

    def best(key: str, metric: Metric) -> float | None:
        defined = filter(math.isfinite, [one for values in ranked if (one := values.get(key)) is not None])
        return ranking_value((max if metric.higher_is_better else min)(defined, default=None))

    return {column.key: best(column.key, metric_named(column.metric)) for column in columns}


def _usual_answers(rows: list[Row], key: str) -> list[str]:
    answers = Counter(row.facts[key] for row in rows if key in row.facts)
    return [answer for answer, _ in answers.most_common(_ANSWERS_IN_A_MENU)]


def _allowed(phase: Phase, score: Score, slices: SliceRule) -> list[Category]:
    return [
        Category(breakdown.name, breakdown.label, name, found["items"])
        for breakdown in phase.benchmark.breakdowns
        for name, found in sorted(score.breakdowns.get(breakdown.name, {}).items())
        if slices.allows(breakdown.name, found["items"])
    ]


def _reported_categories(phase: Phase, board: Board) -> list[Category]:
    return [
        Category(breakdown.name, breakdown.label, column.within[1], None)
        for breakdown in phase.benchmark.breakdowns
        for column in board.columns
        if column.within and column.within[0] == breakdown.name and column.metric == board.ranking_metric
    ]
