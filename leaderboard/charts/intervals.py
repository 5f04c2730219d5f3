"""The leaders' scores with their intervals, against the human and baseline lines."""

from leaderboard.charts.drawing import (
    LINE_HEIGHT,
    TEAMS_DRAWN,
    Chart,
    Label,
    Stroke,
    score_axis,
    shortened,
    tick_labels,
)
from leaderboard.ranking import Row
from leaderboard.standings import Board
from leaderboard.table import written_interval
from sciboard.competitions.models import Phase
from sciboard.text import isolated

_LEFT, _RIGHT = 42, 93


def interval_chart(phase: Phase, board: Board) -> Chart | None:
    scored = [
        (row, value)
        for row in (*board.foremost_references, *board.ranked[:TEAMS_DRAWN])
        if (value := row.values.get(board.ranking_metric)) is not None
    ]
    if not scored:
        return None
    write = phase.ranking.format
    axis = score_axis([end for row, value in scored for end in (value, *(row.interval or ()))], _LEFT, _RIGHT)
    bottom = (len(scored) + 0.5) * LINE_HEIGHT
    chart = Chart(
        title=f"{phase.ranking.label_with_direction} with 95% intervals",
        caption=f"The leading teams, at most {TEAMS_DRAWN}. The dashed line is the best human row, and "
        "the dotted one the best baseline. A figure reported from elsewhere has no interval.",
        table=[["System", phase.ranking_label, "95% interval"]]
        + [[row.label, write(value), written_interval(row, phase.ranking)] for row, value in scored],
        height=bottom + LINE_HEIGHT,
    )
    for x, text in tick_labels(axis, phase.ranking):
        chart.strokes.append(Stroke(x, 0, x, bottom, "grid"))
        chart.labels.append(Label(x, bottom + LINE_HEIGHT / 2, text, "middle"))
    for line, (row, value) in enumerate(scored, start=1):
        x, y = axis.place(value), (line - 0.25) * LINE_HEIGHT
        chart.labels.append(Label(_LEFT - 3, y, _name(row)))
        chart.dots.append((x, y))
        if row.interval:
            chart.strokes.append(Stroke(axis.place(row.interval[0]), y, axis.place(row.interval[1]), y))
        if not row.rank:
            chart.strokes.append(Stroke(x, y, x, bottom, row.kind))
    return chart


def _name(row: Row) -> str:
    place = f"{row.rank}. " if row.rank else ""
    return place + isolated(shortened(place + row.label).removeprefix(place))
