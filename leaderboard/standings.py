"""A phase's board, read from the database."""

from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

from leaderboard.cache import VersionedCache
from leaderboard.headline import Headline, headline_of
from leaderboard.ranking import TEAM, Row, rank
from leaderboard.rules import SliceRule, slice_rule
from leaderboard.significance import with_rank_ranges
from sciboard.accounts.models import Viewer
from sciboard.competitions.models import Part, Phase
from sciboard.competitions.ranking_metric import reported_figures, shown_figures
from sciboard.competitions.rules import can_view_board, shown_part
from sciboard.submissions.fact_questions import Question, questions_of
from sciboard.submissions.facts import Facts, asked_facts
from sciboard.submissions.models import Score
from sciboard.submissions.selection import board_scores, select_runs
from sciboard.text import isolated
from scoring import Column, Metric

#: A figure takes about 100 bytes, and the rest of a row as much as six figures.
_CACHED_FIGURES = 200_000
_FIGURES_FOR_A_ROW = 6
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


_boards = VersionedCache[Board](
    _CACHED_FIGURES, lambda board: (len(board.rows) + 1) * (len(board.columns) + _FIGURES_FOR_A_ROW)
)


def cached_board(phase: Phase, name: Hashable, compute: Callable[[], Board]) -> Board:
    """Computed once for each revision. `name` must differ wherever viewers see different boards."""
    return _boards.get((phase.pk, name), phase.competition.revision, compute)


def board_shown_to(viewer: Viewer, phase: Phase) -> Board | None:
    """None while the phase hides its board from the viewer."""
    if not can_view_board(viewer, phase):
        return None
    part, slices = shown_part(phase), slice_rule(viewer, phase)
    return cached_board(phase, (part, slices), lambda: compute_board(phase, part, slices))


def compute_board(phase: Phase, part: Part, slices: SliceRule, gold_id: int | None = None) -> Board:
    """From scratch, on the split's gold or on another of its versions."""
    metric, benchmark = phase.ranking, phase.benchmark
    questions = questions_of(phase.competition)
    rows = rank([*_reported_rows(phase), *_scored_rows(phase, part, slices, gold_id, questions)], metric)
    rows = with_rank_ranges(rows, metric, part)
    board = replace(
        board_of(rows, benchmark.columns, metric.name, benchmark.metric_named),
        headline=headline_of(rows, metric, part),
        questions=questions,
        usual_answers={question.key: _usual_answers(rows, question.key) for question in questions},
    )
    # Which items fall in which category depends on the gold alone, so any full score will do.
    scored = next((row.evaluation_id for row in rows if row.evaluation_id and not row.is_sample), None)
    if score := Score.objects.filter(evaluation=scored, part=part).only("items", "breakdowns").first():
        return replace(board, part=part, items=score.items, categories=_allowed(phase, score, slices))
    return replace(board, part=part, categories=_reported_categories(phase, board))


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
    ranked = [row for row in rows if row.rank]
    return {
        column.key: min(
            (row.ranking_value(column.key) for row in ranked),
            key=metric_named(column.metric).sort_key,
            default=None,
        )
        for column in columns
    }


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


def _reported_rows(phase: Phase) -> Iterator[Row]:
    for reference in phase.reference_rows.filter(submission=None):
        values = reported_figures(phase, reference.reported)
        yield Row(name=reference.name, kind=reference.kind, values=values, source=reference.source)
    if phase.is_archived:
        for team in phase.reported_teams.all():
            yield Row(
                name=team.name, kind=TEAM, values=reported_figures(phase, team.reported), source=team.source
            )


def _scored_rows(
    phase: Phase, part: Part, slices: SliceRule, gold_id: int | None, questions: Sequence[Question]
) -> Iterator[Row]:
    selection = select_runs(phase, gold_id=gold_id)
    references = {row.submission_id: row for row in phase.reference_rows.exclude(submission=None)}
    breakdown_of = {column.key: column.within[0] for column in phase.benchmark.columns if column.within}
    scores = (
        board_scores(phase, part, gold_id)
        .filter(evaluation__submission__in=[*selection.counted, *selection.contrastive, *references])
        .select_related("evaluation__submission__team")
        .defer("breakdowns", "confusion", "replicates", "verdict_sources")
        .order_by("evaluation__submission__received_at", "pk")
    )
    for score in scores:
        submission = score.evaluation.submission
        reference = references.get(submission.pk)
        categories = {
            key: cell["value"]
            for key, cell in score.category_columns.items()
            if slices.allows(breakdown_of.get(key, ""), cell["items"])
        }
        interval = score.intervals.get(phase.ranking_metric)
        is_sample = reference is not None and reference.is_sample
        yield Row(
            name=str(reference or submission.team),
            kind=reference.kind if reference else TEAM,
            values={**shown_figures(phase, score.metrics), **categories},
            interval=tuple(interval) if interval else None,
            is_contrastive=submission.pk in selection.contrastive,
            team_id=submission.team_id,
            submission_id=submission.pk,
            evaluation_id=score.evaluation_id,
            is_sample=is_sample,
            run_name=submission.name or f"Submission {submission.number}",
            is_run_named=bool(submission.name and not reference),
            facts=asked_facts(questions, submission.facts),
            link=submission.link,
            received_at=submission.received_at,
            method=f"sample of {score.items:,} items" if is_sample else score.evaluation.method,
            source=reference.source if reference else "",
        )
