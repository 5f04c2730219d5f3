"""The shares of a run's error types, for a file. On the page they are a table with bars."""

from leaderboard.charts.drawing import TEXT_HEIGHT, Chart, Medium, Tile, distinct_names
from sciboard.studies.error_analysis import Distribution
from scoring.metric import rounded_text

_NAMES_END, _LEFT, _RIGHT = 48, 50, 99
_GAP, _SHADE = 6, 0.35


def error_chart(errors: Distribution, medium: Medium) -> Chart:
    caption = "Each type’s share of the errors that people labelled."
    chart = Chart(title="Error types", caption=caption, table=[], height=0)
    full_bar = errors.bars[0].percent or 1
    for bar, name in zip(errors.bars, distinct_names([bar.name for bar in errors.bars]), strict=True):
        top = chart.height + _GAP
        chart.height = chart.write(_NAMES_END, top, medium.lines(name, medium.pixels(_NAMES_END - 1)), "end")
        width = round((_RIGHT - _LEFT) * bar.percent / full_bar, 2)
        chart.tiles.append(Tile(_LEFT, top, width, chart.height - top, _SHADE))
        share = f"{rounded_text(bar.percent, 1 if errors.items else 0)}%"
        chart.write(_LEFT + 1, (top + chart.height - TEXT_HEIGHT) / 2, [share])
    chart.height += _GAP
    return chart
