"""The leaders' scores in each category of a breakdown."""

import math
from itertools import count

from leaderboard.charts.drawing import (
    SVG,
    TEAMS_DRAWN,
    TEXT_HEIGHT,
    Chart,
    Label,
    Medium,
    Tile,
    distinct_names,
    short_figure,
    text_width,
)
from leaderboard.standings import Board
from sciboard.competitions.models import Phase

_GAP = 6
#: A turned heading has at most this many lines, for which the narrowest tile has room.
_TURNED_LINES, _NARROWEST_TILE, _WIDEST_TILE = 3, 48, 110
_LEVEL_LINES = 6
#: The darkest shade still leaves the figure legible, on light and on dark paper.
_PALEST, _DARKEST = 0.03, 0.45


def heat_map(phase: Phase, table: Board, medium: Medium) -> Chart | None:
    """Of a `slices.breakdown_table`."""
    rows = [*table.references, *table.ranked[:TEAMS_DRAWN]]
    grid = [[row.values.get(column.key) for column in table.columns] for row in rows]
    figures = [value for values in grid for value in values if value is not None]
    if not figures:
        return None
    ranking = phase.ranking
    write, low, high = ranking.format, min(figures), max(figures)
    worst, best = sorted((low, high), key=ranking.sort_key, reverse=True)
    texts = [[short_figure(value, ranking) for value in values] for values in grid]
    names = [medium.lines(row.label, medium.width * 0.45) for row in rows]
    left = math.ceil(max(text_width(line) for lines in names for line in lines)) + 2 * _GAP
    narrowest = max(_NARROWEST_TILE, *(math.ceil(text_width(text)) + _GAP for line in texts for text in line))
    tile = max(narrowest, min(_WIDEST_TILE, (SVG.width - left) // len(table.columns)))
    chart = Chart(
        title=f"{ranking.label_with_direction} by {table.categories[0].breakdown_label.lower()}",
        caption=f"The leading teams, at most {TEAMS_DRAWN}, below the reference rows. The shade deepens "
        f"from {write(worst)} to {write(best)}.",
        table=[["System", *(column.label for column in table.columns)]]
        + [[row.label, *map(write, values)] for row, values in zip(rows, grid, strict=True)],
        height=0,
        width=left + len(table.columns) * tile,
    )
    middles = [left + (place + 0.5) * tile for place in range(len(table.columns))]
    _head(chart, distinct_names([column.label for column in table.columns]), middles, tile, medium)
    for lines, values, written in zip(names, grid, texts, strict=True):
        y, height = chart.height, len(lines) * TEXT_HEIGHT + _GAP
        chart.write(left - _GAP, y + _GAP / 2, lines, "end")
        for x, value, text in zip(middles, values, written, strict=True):
            chart.labels.append(Label(x, y + height / 2, text, "middle"))
            if value is not None:
                shade = _PALEST + (_DARKEST - _PALEST) * (value - worst) / (best - worst or 1)
                chart.tiles.append(Tile(x - tile / 2, y, tile - 1, height - 1, round(shade, 2)))
        chart.height += height
    return chart


def _head(chart: Chart, headings: list[str], middles: list[float], tile: int, medium: Medium) -> None:
    """Level if each word fits above its column, and otherwise turned."""
    word = max(text_width(word) for heading in headings for word in medium.spelled(heading).split(" "))
    level = [medium.lines(heading, tile - _GAP) for heading in headings]
    if word <= tile - _GAP and (tallest := max(map(len, level))) <= _LEVEL_LINES:
        chart.height = tallest * TEXT_HEIGHT + 2 * _GAP
        for x, lines in zip(middles, level, strict=True):
            chart.write(x, chart.height - _GAP - len(lines) * TEXT_HEIGHT, lines, "middle")
        return
    room = next(
        room
        for room in count(min(math.ceil(word), 2 * _WIDEST_TILE), 20)
        if all(len(medium.lines(heading, room)) <= _TURNED_LINES for heading in headings)
    )
    chart.height = room + 2 * _GAP
    for middle, heading in zip(middles, headings, strict=True):
        lines = medium.lines(heading, room)
        for at, line in enumerate(lines):
            x = middle + (at - (len(lines) - 1) / 2) * TEXT_HEIGHT
            chart.labels.append(Label(x, room + _GAP, line, "start", is_turned=True))
