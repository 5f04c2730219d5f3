"""A phase's board, read from the database."""

import threading
from collections import OrderedDict
from collections.abc import Hashable, Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property

from leaderboard.ranking import TEAM, Row, rank
from sciboard import policy
from sciboard.accounts.models import Viewer
from sciboard.competitions.models import Part, Phase
from sciboard.submissions.selection import board_scores, select_runs
from scoring import Column

_CACHED_BOARDS = 32


@dataclass(frozen=True)
class Board:
    #: Best first, with the reference rows where their scores put them.
    rows: list[Row]
    columns: list[Column]
    ranking_metric: str

    @cached_property
    def references(self) -> list[Row]:
        return [row for row in self.rows if row.kind != TEAM]

    @cached_property
    def teams(self) -> list[Row]:
        return [row for row in self.rows if row.kind == TEAM]

    @cached_property
    def best(self) -> dict[str, float | None]:
        """The highest value of each column among the ranked teams."""
        ranked = [row for row in self.rows if row.rank]
        keys = [column.key for column in self.columns]
        return {key: max((row.ranking_value(key) or 0 for row in ranked), default=None) for key in keys}


_boards: OrderedDict[Hashable, Board] = OrderedDict()
_boards_lock = threading.Lock()


def board_shown_to(viewer: Viewer, phase: Phase) -> Board | None:
    """None while the phase hides its board from the viewer. Computed once for each revision."""
    if not policy.can_view_board(viewer, phase):
        return None
    part, slices = policy.shown_part(phase), policy.slice_rule(viewer, phase)
    key = (phase.competition.revision, phase.pk, part, slices)
    with _boards_lock:
        if key not in _boards:
            _boards[key] = compute_board(phase, part, slices)
            if len(_boards) > _CACHED_BOARDS:
                _boards.popitem(last=False)
        return _boards[key]


def compute_board(phase: Phase, part: Part, slices: policy.SliceRule, gold_id: int | None = None) -> Board:
    """From scratch, on the split's gold or on another of its versions."""
    rows = rank([*_reported_rows(phase), *_scored_rows(phase, part, slices, gold_id)], phase.ranking_metric)
    return board_of(rows, phase.benchmark.columns, phase.ranking_metric)


def board_of(rows: list[Row], columns: Iterable[Column], ranking_metric: str) -> Board:
    """Without the columns in which no row has a figure."""
    filled = [
        column
        for column in columns
        if column.key == ranking_metric or any(row.values.get(column.key) is not None for row in rows)
    ]
    return Board(rows, filled, ranking_metric)


def _reported_rows(phase: Phase) -> Iterator[Row]:
    for reference in phase.reference_rows.filter(submission=None):
        yield Row(
            name=reference.name, kind=reference.kind, values=reference.reported, source=reference.source
        )
    if phase.is_archived:
        for team in phase.reported_teams.all():
            yield Row(name=team.name, kind=TEAM, values=team.reported, source=team.source)


def _scored_rows(phase: Phase, part: Part, slices: policy.SliceRule, gold_id: int | None) -> Iterator[Row]:
    selection = select_runs(phase, gold_id=gold_id)
    references = {row.submission_id: row for row in phase.reference_rows.exclude(submission=None)}
    breakdown_of = {column.key: column.within[0] for column in phase.benchmark.columns if column.within}
    scores = (
        board_scores(phase, part, gold_id)
        .filter(evaluation__submission__in=[*selection.counted, *selection.contrastive, *references])
        .select_related("evaluation__submission__team")
        .defer("breakdowns", "confusion", "replicates")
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
        yield Row(
            name=str(reference or submission.team),
            kind=reference.kind if reference else TEAM,
            values={**score.metrics, **categories},
            interval=tuple(interval) if interval else None,
            is_contrastive=submission.pk in selection.contrastive,
            team_id=submission.team_id,
            submission_id=submission.pk,
            evaluation_id=score.evaluation_id,
            run_name=submission.name,
            received_at=submission.received_at,
            method=score.evaluation.method,
            source=reference.source if reference else "",
        )
