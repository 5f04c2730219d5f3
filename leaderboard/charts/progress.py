"""The best score over time."""

import math
from dataclasses import dataclass
from datetime import UTC, datetime
from itertools import pairwise

from django.db.models.fields.json import KeyTransform

from leaderboard.cache import VersionedCache
from leaderboard.charts.drawing import (
    LINE_HEIGHT,
    TEXT_HEIGHT,
    Axis,
    Chart,
    Label,
    Medium,
    Stroke,
    score_axis,
    text_width,
    tick_labels,
)
from leaderboard.standings import Board
from sciboard.competitions.models import Part, Phase
from sciboard.submissions.selection import RANKING_DECIMALS, team_scores

_RIGHT, _TOP, _BOTTOM = 97, 20, 230
#: In pixels.
_GAP, _KEY_WIDTH = 6, 30
_CACHED_RECORDS = 10_000


@dataclass(frozen=True)
class Record:
    received_at: datetime
    team: str
    value: float


_records = VersionedCache[list[Record]](_CACHED_RECORDS, lambda records: len(records) + 1)


def progress_chart(phase: Phase, board: Board, medium: Medium) -> Chart | None:
    records = _records.get((phase.pk, board.part), phase.competition.revision, lambda: _find(phase, board))
    if not records:
        return None
    write = phase.ranking.format
    runs = "all runs" if _every_run_competes(phase, board) else "the runs that count"
    chart = Chart(
        title=f"Best {phase.ranking.label_with_direction} over time",
        caption=f"Among {runs}, by the time of upload in UTC. Each dot is a new best score.",
        table=[["Uploaded (UTC)", "Team", phase.ranking_label]]
        + [[_written(one.received_at), one.team, write(one.value)] for one in records],
        height=_BOTTOM + 1.5 * LINE_HEIGHT,
    )
    references = [(row, row.values[board.ranking_metric] or 0) for row in board.foremost_references]
    values = [one.value for one in records] + [value for _, value in references]
    scores = score_axis(values, _BOTTOM, _TOP)
    ticks = tick_labels(scores, phase.ranking)
    left = medium.percent(max(text_width(text) for _, text in ticks) + 2 * _GAP)
    for y, text in ticks:
        chart.strokes.append(Stroke(left, y, _RIGHT, y, "grid"))
        chart.labels.append(Label(left - medium.percent(_GAP), y, text))
    for row, value in references:
        y = scores.place(value)
        chart.strokes.append(Stroke(left, y, _RIGHT, y, row.kind))
        # Named below the plot, since two lines can be as close as they like.
        y, x = chart.height + TEXT_HEIGHT / 2, left + medium.percent(_KEY_WIDTH)
        chart.strokes.append(Stroke(left, y, x - medium.percent(_GAP), y, row.kind))
        chart.height = chart.write(x, chart.height, medium.lines(row.label, medium.pixels(_RIGHT - x))) + _GAP
    latest = max([records[-1].received_at, *(row.received_at for row in board.teams if row.received_at)])
    _draw_steps(chart, records, scores, latest, left)
    return chart


def _draw_steps(chart: Chart, records: list[Record], scores: Axis, latest: datetime, left: float) -> None:
    first = records[0].received_at
    times = Axis([first.timestamp(), max(latest.timestamp(), first.timestamp() + 1)], left, _RIGHT)
    chart.dots = [(times.place(one.received_at.timestamp()), scores.place(one.value)) for one in records]
    for (x, y), (next_x, next_y) in pairwise([*chart.dots, (_RIGHT, chart.dots[-1][1])]):
        chart.strokes += [Stroke(x, y, next_x, y), Stroke(next_x, y, next_x, next_y)]
    below = _BOTTOM + LINE_HEIGHT
    chart.labels += [Label(left, below, _written(first), "start"), Label(_RIGHT, below, _written(latest))]


def _every_run_competes(phase: Phase, board: Board) -> bool:
    """Or else the best of all runs may be one that the board never showed."""
    return phase.selection == Phase.Selection.BEST and board.part != Part.PRIVATE


def _find(phase: Phase, board: Board) -> list[Record]:
    scores = team_scores(phase, board.part)
    if not _every_run_competes(phase, board):
        scores = scores.filter(evaluation__in=[row.evaluation_id for row in board.ranked])
    runs = scores.order_by("evaluation__submission__received_at", "pk").values_list(
        "evaluation__submission__received_at",
        "evaluation__submission__team__name",
        KeyTransform(board.ranking_metric, "metrics"),
    )
    records: list[Record] = []
    best = math.inf
    for received_at, team, value in runs:
        if value is not None and round(best - board.ranking.sort_key(value), RANKING_DECIMALS) > 0:
            best = board.ranking.sort_key(value)
            records.append(Record(received_at, team, value))
    return records


def _written(moment: datetime) -> str:
    return f"{moment.astimezone(UTC):%Y-%m-%d %H:%M}"
