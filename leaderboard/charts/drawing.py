"""What a chart is made of.

A chart without a width of its own gives each x in percent. It then fits any screen at one text size.
"""

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import count

from leaderboard.lettering import SANS, ems, printable, wrapped
from sciboard.text import isolated, single_line
from scoring import Metric

FONT_SIZE, TEXT_HEIGHT, LINE_HEIGHT = 12, 14, 20
TEAMS_DRAWN = 20
_NAME_LETTERS = 200
_FIGURE_LETTERS = 7
_MOST_STEPS = 4


def text_width(text: str) -> float:
    """In pixels. The PDF has this font, and those of browsers are no wider."""
    return FONT_SIZE * ems(text, SANS)


@dataclass(frozen=True)
class Medium:
    """Where a chart is shown."""

    #: In pixels. On a page, the least that a chart gets.
    width: int
    is_file: bool = True
    has_one_font: bool = False

    def percent(self, pixels: float) -> float:
        return round(100 * pixels / self.width, 2)

    def pixels(self, percent: float) -> float:
        return percent * self.width / 100

    def spelled(self, text: str) -> str:
        return printable(single_line(text), SANS) if self.has_one_font else single_line(text)

    def lines(self, text: str, pixels: float, rank: int | None = None) -> list[str]:
        """The whole text, since what is cut off may be all that tells two names apart."""
        place = f"{rank}. " if rank else ""
        first, *others = map(str.strip, wrapped(place + self.spelled(text), pixels, text_width))
        return [place + isolated(first[len(place) :]) if place else first, *others]


PAGE, SVG, PDF = Medium(320, is_file=False), Medium(640), Medium(640, has_one_font=True)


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
    #: Reads upwards.
    is_turned: bool = False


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

    def write(self, x: float, top: float, lines: Sequence[str], anchor: str = "start") -> float:
        """Returns where the lines end."""
        for at, line in enumerate(lines):
            self.labels.append(Label(x, top + (at + 0.5) * TEXT_HEIGHT, line, anchor))
        return top + len(lines) * TEXT_HEIGHT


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


def shortened(name: str) -> str:
    """Only a name as long as a paragraph is cut, in the middle."""
    name, half = single_line(name), _NAME_LETTERS // 2
    return name if len(name) <= _NAME_LETTERS else f"{name[:half].rstrip()}…{name[1 - half :].lstrip()}"


def distinct_names(names: Sequence[str]) -> list[str]:
    """Shortened, except those that would then read alike."""
    short = list(map(shortened, names))
    uses = Counter(short)
    return [name if uses[cut] > 1 else cut for name, cut in zip(names, short, strict=True)]
