"""The leaders' scores with their intervals, against the human and baseline lines."""

import math

from leaderboard.charts.drawing import (
    LINE_HEIGHT,
    TEAMS_DRAWN,
    TEXT_HEIGHT,
    Chart,
    Label,
    Medium,
    Stroke,
    score_axis,
    text_width,
    tick_labels,
)
from leaderboard.standings import Board
from leaderboard.table import written_interval
from sciboard.competitions.models import Phase

#: In percent.
_WIDEST_NAMES = 52
#: In pixels. The margin takes half of a tick's label.
_GAP, _MARGIN = 6, 30


def interval_chart(phase: Phase, board: Board, medium: Medium) -> Chart | None:
    scored = [
        (row, value)
        for row in (*board.foremost_references, *board.ranked[:TEAMS_DRAWN])
        if (value := row.values.get(board.ranking_metric)) is not None
    ]
    if not scored:
        return None
    write = phase.ranking.format
    names = [medium.lines(row.label, medium.pixels(_WIDEST_NAMES), row.rank) for row, _ in scored]
    names_end = max(_MARGIN, *(text_width(line) for lines in names for line in lines)) + 2
    ends = [end for row, value in scored for end in (value, *(row.interval or ()))]
    axis = score_axis(ends, medium.percent(names_end + 2 * _GAP), 100 - medium.percent(_MARGIN))
    bottom = sum(len(lines) * TEXT_HEIGHT + _GAP for lines in names) + _GAP
    chart = Chart(
        title=f"{phase.ranking.label_with_direction} with 95% intervals",
        caption=f"The leading teams, at most {TEAMS_DRAWN}. The dashed line is the best human row, and "
        "the dotted one the best baseline. A figure reported from elsewhere has no interval.",
        table=[["System", phase.ranking_label, "95% interval"]]
        + [[row.label, write(value), written_interval(row, phase.ranking)] for row, value in scored],
        height=bottom + LINE_HEIGHT,
    )
    ticks = tick_labels(axis, phase.ranking)
    widest = max(text_width(text) for _, text in ticks)
    every = math.ceil((widest + _GAP) / medium.pixels(ticks[1][0] - ticks[0][0]))
    chart.strokes += [Stroke(x, 0, x, bottom, "grid") for x, _ in ticks]
    chart.labels += [Label(x, bottom + LINE_HEIGHT / 2, text, "middle") for x, text in ticks[::every]]
    end = 0.0
    for lines, (row, value) in zip(names, scored, strict=True):
        if end and max(map(len, names)) > 1:
            chart.strokes.append(Stroke(0, end + _GAP / 2, axis.end, end + _GAP / 2, "grid"))
        end = chart.write(medium.percent(names_end), end + _GAP, lines, "end")
        x, y = axis.place(value), end - len(lines) * TEXT_HEIGHT / 2
        chart.dots.append((x, y))
        if row.interval:
            chart.strokes.append(Stroke(axis.place(row.interval[0]), y, axis.place(row.interval[1]), y))
        if not row.rank:
            chart.strokes.append(Stroke(x, y, x, bottom, row.kind))
    return chart
