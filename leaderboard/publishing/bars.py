"""A distribution as a chart. Each bar names its split, so that it needs no legend and no colours."""

import textwrap
import unicodedata

from leaderboard.charts.drawing import LINE_HEIGHT, Chart, Label, Stroke, Tile, shortened
from leaderboard.publishing.counts import Distribution

_CATEGORIES_DRAWN = 12
_LEFT, _INDENT, _RIGHT = 1, 4, 99
_TEXT_HEIGHT, _GAP = 15, 2
_SHADES = (0.42, 0.27, 0.14)
_NAME_LETTERS = 200
#: As many as fit a phone's screen: of ordinary text, and of capitals, Chinese or emoji.
_LETTERS_IN_A_LINE, _WIDE_LETTERS_IN_A_LINE = 44, 22


def bar_chart(distribution: Distribution) -> Chart:
    counts, unit = distribution.counts, distribution.unit
    largest = sorted(counts, key=lambda name: -sum(counts[name]))[:_CATEGORIES_DRAWN]
    chart = Chart(
        title=distribution.title,
        finding=_finding(distribution, largest),
        caption="Bars start at zero, on one scale.",
        table=[],
        height=0,
    )
    # In the drawing too, since a downloaded chart has no page around it.
    _write(chart, _LEFT, distribution.title)
    if len(counts) > len(largest):
        _write(chart, _LEFT, f"The {len(largest)} largest of {len(counts):,} categories")
    full_bar = max(1, *map(max, counts.values()))
    for category in (name for name in counts if name in largest):
        chart.height += 3 * _GAP
        chart.strokes.append(Stroke(_LEFT, chart.height, _RIGHT, chart.height, "grid"))
        chart.height += _GAP
        _write(chart, _LEFT, shortened(category, _NAME_LETTERS))
        for at, (split, count) in enumerate(zip(distribution.splits, counts[category], strict=True)):
            top = chart.height = chart.height + _GAP
            _write(chart, _INDENT + 1, f"{split}: {count:,} {unit.removesuffix('s' * (count == 1))}")
            width = round((_RIGHT - _INDENT) * count / full_bar, 2)
            chart.tiles.append(Tile(_INDENT, top, width, chart.height - top, _SHADES[at % len(_SHADES)]))
    chart.height += LINE_HEIGHT / 2
    return chart


def _finding(distribution: Distribution, largest: list[str]) -> str:
    most = sum(distribution.counts[largest[0]])
    if sum(sum(counts) == most for counts in distribution.counts.values()) > 1:
        return "No one category is the most common."
    return f"The most common is “{shortened(largest[0], _NAME_LETTERS)}”, with {most:,}."


def _write(chart: Chart, x: float, text: str) -> None:
    """Below all that is drawn so far, on as many lines as it takes."""
    wide = sum(char.isupper() or unicodedata.east_asian_width(char) in "WF" for char in text)
    letters = _WIDE_LETTERS_IN_A_LINE if wide > 4 else _LETTERS_IN_A_LINE
    for line in textwrap.wrap(text, letters, break_on_hyphens=False):
        chart.labels.append(Label(x, chart.height + _TEXT_HEIGHT / 2, line, "start"))
        chart.height += _TEXT_HEIGHT
