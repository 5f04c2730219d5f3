"""A distribution as a chart. Each bar names its split, so that it needs no legend and no colours."""

from leaderboard.charts.drawing import LINE_HEIGHT, Chart, Medium, Stroke, Tile, distinct_names, shortened
from leaderboard.publishing.counts import Distribution

_CATEGORIES_DRAWN = 12
_LEFT, _INDENT, _RIGHT = 1, 4, 99
#: In a file the bars stand beside the names, so that the chart fits a page.
_INDENT_IN_A_FILE = 50
_GAP = 2
_SHADES = (0.42, 0.27, 0.14)


def bar_chart(distribution: Distribution, medium: Medium) -> Chart:
    counts, unit = distribution.counts, distribution.unit
    largest = sorted(counts, key=lambda name: -sum(counts[name]))[:_CATEGORIES_DRAWN]
    chart = Chart(
        title=distribution.title,
        finding=_finding(distribution, largest),
        caption="Bars start at zero, on one scale.",
        table=[],
        height=0,
    )

    def write(x: float, top: float, text: str, right: float = _RIGHT) -> float:
        return chart.write(x, top, medium.lines(text, medium.pixels(right - x)))

    # In the drawing too, since a downloaded chart has no page around it.
    chart.height = write(_LEFT, _GAP, distribution.title)
    if len(counts) > len(largest):
        chart.height = write(_LEFT, chart.height, f"The {len(largest)} largest of {len(counts):,} categories")
    full_bar = max(1, *map(max, counts.values()))
    drawn = [name for name in counts if name in largest]
    indent = _INDENT_IN_A_FILE if medium.is_file else _INDENT
    for category, name in zip(drawn, distinct_names(drawn), strict=True):
        rule = chart.height + 2 * _GAP
        chart.strokes.append(Stroke(_LEFT, rule, _RIGHT, rule, "grid"))
        name_end = write(_LEFT, rule + _GAP, name, indent - 1 if medium.is_file else _RIGHT)
        end = rule if medium.is_file else name_end
        for at, (split, count) in enumerate(zip(distribution.splits, counts[category], strict=True)):
            top = end + _GAP
            end = write(indent + 1, top, f"{split}: {count:,} {unit.removesuffix('s' * (count == 1))}")
            width = round((_RIGHT - indent) * count / full_bar, 2)
            chart.tiles.append(Tile(indent, top, width, end - top, _SHADES[at % len(_SHADES)]))
        chart.height = max(end, name_end)
    chart.height += LINE_HEIGHT / 2
    return chart


def _finding(distribution: Distribution, largest: list[str]) -> str:
    most = sum(distribution.counts[largest[0]])
    if sum(sum(counts) == most for counts in distribution.counts.values()) > 1:
        return "No one category is the most common."
    return f"The most common is “{shortened(largest[0])}”, with {most:,}."
