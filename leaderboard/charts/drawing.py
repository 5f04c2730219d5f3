"""What a chart is made of.

A chart without a width of its own gives each x in percent. It then fits any screen at one text size.
"""

import math
from dataclasses import dataclass, field
from itertools import count

from sciboard.text import single_line
from scoring import Metric

LINE_HEIGHT = 20
TEAMS_DRAWN = 20
_NAME_LETTERS = 18
_FIGURE_LETTERS = 7
_MOST_STEPS = 4


@dataclass(frozen=True)
class Stroke:
    x1: float
    y1: float
    x2: float
    y2: float
    #: `data`, `grid`, `human` or `baseline`.
    kind: str = "data"


@dataclass(frozen=True)
class Label:
    x: float
    y: float
    text: str
    anchor: str = "end"
    is_slanted: bool = False


@dataclass(frozen=True)
class Tile:
    x: float
    y: float
    width: float
    height: float
    opacity: float


@dataclass(kw_only=True)
class Chart:
    title: str
    caption: str
    #: What it shows, in a sentence that stands above it.
    finding: str = ""
    #: The same figures as text: a row of headings, then the others.
    table: list[list[str]]
    height: float
    width: int | None = None
    tiles: list[Tile] = field(default_factory=list)
    strokes: list[Stroke] = field(default_factory=list)
    dots: list[tuple[float, float]] = field(default_factory=list)
    labels: list[Label] = field(default_factory=list)

    @property
    def unit(self) -> str:
        return "" if self.width else "%"


@dataclass(frozen=True)
class Axis:
    ticks: list[float]
    start: float
    end: float

    @classmethod
    def around(cls, values: list[float], start: float, end: float, *, step: float) -> "Axis":
        """With round ticks, at least `step` apart, that take in all the values."""
        low, high = min(values), max(values)
        steps = (step * factor * 10**power for power in count() for factor in (1, 2, 5))
        step = next(one for one in steps if math.ceil(high / one) - math.floor(low / one) <= _MOST_STEPS)
        first, last = math.floor(low / step), math.ceil(high / step)
        if first == last:
            first, last = (first - 1, last) if first else (first, last + 1)
        return cls([step * tick for tick in range(first, last + 1)], start, end)

    def place(self, value: float) -> float:
        share = (value - self.ticks[0]) / (self.ticks[-1] - self.ticks[0])
        return round(self.start + share * (self.end - self.start), 2)


def score_axis(values: list[float], start: float, end: float) -> Axis:
    """An error can have any size, and the ticks of a large one must still differ as floats."""
    magnitude = math.floor(math.log10(max(1, *map(abs, values))))
    return Axis.around(values, start, end, step=0.001 * 10**magnitude)


def tick_labels(axis: Axis, metric: Metric) -> list[tuple[float, str]]:
    """Each tick's place and text. Large numbers do without their zero decimals."""
    fits = all(len(metric.format(tick)) <= _FIGURE_LETTERS for tick in axis.ticks)
    return [(axis.place(tick), metric.format(tick) if fits else f"{tick:g}") for tick in axis.ticks]


def short_figure(value: float | None, metric: Metric) -> str:
    """With as many digits as a tile has room for."""
    if len(usual := metric.format(value)) <= _FIGURE_LETTERS:
        return usual
    shorter = f"{value:.6g}"
    return shorter if len(shorter) <= _FIGURE_LETTERS else f"{value:.2g}"


def shortened(name: str, letters: int = _NAME_LETTERS) -> str:
    """Cut in the middle, as long names tend to differ at their ends."""
    name = single_line(name)
    start = letters // 2
    return name if len(name) <= letters else f"{name[:start].rstrip()}…{name[start + 1 - letters :].lstrip()}"
