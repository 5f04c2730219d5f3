"""The leaders' scores in each category of a breakdown."""

from leaderboard.charts.drawing import LINE_HEIGHT, TEAMS_DRAWN, Chart, Label, Tile, short_figure, shortened
from leaderboard.standings import Board
from sciboard.competitions.models import Phase

_NAMES_WIDTH, _TILE_WIDTH, _TILE_HEIGHT = 135, 52, 24
_HEADING_LETTERS = 44
#: How far a letter of a slanted heading reaches, both up and to the right.
_LETTER_REACH = 5
#: The darkest shade still leaves the figure legible, on light and on dark paper.
_PALEST, _DARKEST = 0.03, 0.45


def heat_map(phase: Phase, table: Board) -> Chart | None:
    """Of a `slices.breakdown_table`."""
    rows = [*table.references, *table.ranked[:TEAMS_DRAWN]]
    grid = [[row.values.get(column.key) for column in table.columns] for row in rows]
    figures = [value for values in grid for value in values if value is not None]
    if not figures:
        return None
    ranking = phase.ranking
    write, low, high = ranking.format, min(figures), max(figures)
    worst, best = sorted((low, high), key=ranking.sort_key, reverse=True)
    headings = [shortened(column.label, _HEADING_LETTERS) for column in table.columns]
    top = LINE_HEIGHT + _LETTER_REACH * max(map(len, headings))
    chart = Chart(
        title=f"{ranking.label_with_direction} by {table.categories[0].breakdown_label.lower()}",
        caption=f"The leading teams, at most {TEAMS_DRAWN}, below the reference rows. The shade deepens "
        f"from {write(worst)} to {write(best)}.",
        table=[["System", *(column.label for column in table.columns)]]
        + [[row.label, *map(write, values)] for row, values in zip(rows, grid, strict=True)],
        height=top + len(rows) * _TILE_HEIGHT,
        width=_NAMES_WIDTH + len(headings) * _TILE_WIDTH + top,
    )
    lefts = [_NAMES_WIDTH + place * _TILE_WIDTH for place in range(len(headings))]
    for x, heading in zip(lefts, headings, strict=True):
        chart.labels.append(Label(x + _TILE_WIDTH / 2, top - 8, heading, "start", is_slanted=True))
    for line, (row, values) in enumerate(zip(rows, grid, strict=True)):
        y = top + line * _TILE_HEIGHT
        chart.labels.append(Label(_NAMES_WIDTH - 8, y + _TILE_HEIGHT / 2, shortened(row.label)))
        for x, value in zip(lefts, values, strict=True):
            figure = short_figure(value, ranking)
            chart.labels.append(Label(x + _TILE_WIDTH / 2, y + _TILE_HEIGHT / 2, figure, "middle"))
            if value is not None:
                shade = _PALEST + (_DARKEST - _PALEST) * (value - worst) / (best - worst or 1)
                chart.tiles.append(Tile(x, y, _TILE_WIDTH - 1, _TILE_HEIGHT - 1, round(shade, 2)))
    return chart
