"""Made-up results, from which both the pictures and the answers derive."""

from dataclasses import dataclass
from functools import cache
from random import Random

BAR, LINE, PIE, SCATTER, ROWS, TABLE = (
    "bar chart", "line chart", "pie chart", "scatter plot", "horizontal bar chart", "table",
)  # fmt: skip
#: What stands for one point in each kind of chart.
_MARKS = {BAR: "bar", LINE: "line", PIE: "slice", SCATTER: "point", ROWS: "bar", TABLE: "row"}
COLOURS = {
    "blue": "#3274c9",
    "orange": "#f28e2b",
    "green": "#3d9e5b",
    "red": "#d63c48",
    "purple": "#8a5cc2",
}
_CHART_COUNT = 36
#: Far enough apart that the eye can rank them, and that their labels never touch.
_VALUES = range(17, 96, 6)
_SHARES = range(6, 41, 2)


@dataclass(frozen=True)
class Topic:
    domain: str
    #: What is compared, and by what.
    subject: str
    measure: str
    #: What a pie chart divides up.
    share: str
    #: The horizontal axes of a line chart and of a scatter plot.
    time: str
    cost: str
    labels: tuple[str, ...]


_TOPICS = (
    Topic("ml", "architecture", "accuracy", "share of compute", "Epoch", "Parameters (millions)",
          ("CNN", "LSTM", "MLP", "Transformer", "GNN")),
    Topic("nlp", "language", "recall", "share of tokens", "Training round", "Corpus size (GB)",
          ("Czech", "Hindi", "Korean", "Swahili", "Welsh")),
    Topic("biology", "crop", "germination rate", "share of seedlings", "Day", "Seed mass (mg)",
          ("Barley", "Millet", "Oat", "Rye", "Wheat")),
    Topic("chemistry", "catalyst", "yield", "share of trials", "Hour", "Surface area (m²/g)",
          ("Cobalt", "Iron", "Nickel", "Platinum", "Zinc")),
    Topic("ml", "optimizer", "success rate", "share of runs", "Checkpoint", "Memory (GB)",
          ("Adagrad", "Adam", "Lion", "RMSProp", "SGD")),
    Topic("ecology", "habitat", "plant cover", "share of sightings", "Year of study", "Area (km²)",
          ("Dune", "Forest", "Heath", "Marsh", "Meadow")),
    Topic("nlp", "genre", "precision", "share of documents", "Annotation round", "Mean length (words)",
          ("Fiction", "Law", "News", "Reviews", "Speech")),
)  # fmt: skip


@dataclass(frozen=True)
class DataPoint:
    label: str
    colour: str
    #: In percent, and unlike every other in its chart.
    value: int


@dataclass(frozen=True)
class Chart:
    number: int
    kind: str
    topic: Topic
    points: tuple[DataPoint, ...]

    @property
    def mark(self) -> str:
        return _MARKS[self.kind]

    @property
    def measure(self) -> str:
        if self.kind == PIE:
            return self.topic.share
        return f"final {self.topic.measure}" if self.kind == LINE else self.topic.measure

    @property
    def title(self) -> str:
        return f"{self.measure.capitalize()} by {self.topic.subject}"

    @property
    def caption(self) -> str:
        noun = "table" if self.kind == TABLE else "figure"
        return f"Sample {noun} {self.number}: {self.title}, in percent. The values are made up."

    @property
    def ranked(self) -> list[DataPoint]:
        """From the highest value to the lowest."""
        return sorted(self.points, key=lambda point: -point.value)


@cache
def sample_charts() -> tuple[Chart, ...]:
    """All samples share these, so that each is drawn once."""
    return tuple(_chart(number) for number in range(1, _CHART_COUNT + 1))


def _chart(number: int) -> Chart:
    random = Random(f"chart {number}")
    kinds = (BAR, LINE, PIE, SCATTER, ROWS)
    kind, topic = kinds[(number - 1) % len(kinds)], _TOPICS[(number - 1) % len(_TOPICS)]
    size = len(topic.labels)
    values = _shares(random, size) if kind == PIE else random.sample(_VALUES, size)
    return Chart(
        number, kind, topic, tuple(map(DataPoint, topic.labels, random.sample([*COLOURS], size), values))
    )


def _shares(random: Random, size: int) -> list[int]:
    while sum(shares := random.sample(_SHARES, size)) != 100:
        pass
    return shares
