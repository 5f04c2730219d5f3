"""What a kind of answer and a metric of `custom` declare. The declarations themselves are in `kinds`."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cache, cached_property, partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from scoring.benchmark import Benchmark, GradingContext
from scoring.data import Gold, Item, Predictions
from scoring.errors import Problem
from scoring.item_scores import Columns
from scoring.metric import FromSums, Metric
from scoring.metrics import answer_match, bertscore
from scoring.metrics.references import PairScorer, score_items
from scoring.shapes import Shape


@dataclass(frozen=True)
class Grading:
    """One run against the gold. An attempt is one repeat of an item, and an absent item has a blank one."""

    gold: Gold
    predictions: Predictions
    context: GradingContext
    shape: Shape | None

    @cached_property
    def repeats(self) -> list[tuple[str, ...]]:
        return [self.predictions.answers.get(item_id) or ("",) for item_id in self.gold.ids]

    @cached_property
    def attempts(self) -> list[tuple[str, Item]]:
        by_item = zip(self.repeats, self.gold.items, strict=True)
        return [(text, item) for texts, item in by_item for text in texts]

    @cached_property
    def parsed(self) -> list[tuple[Any, Any]]:
        """Each attempt and its gold, in the kind's shape. None stands for no answer."""
        assert self.shape
        said, wanted = cache(self.shape.load), cache(partial(self.shape.load, is_gold=True))
        return [(said(text), wanted(item.answers[0])) for text, item in self.attempts]

    @cached_property
    def positions(self) -> NDArray[np.intp]:
        """Where the item of each attempt is in the gold."""
        return np.repeat(np.arange(len(self.repeats)), np.fromiter(map(len, self.repeats), np.intp))

    def averaged(self, by_attempt: Columns) -> Columns:
        repeats = np.bincount(self.positions)
        return {name: np.bincount(self.positions, one) / repeats for name, one in by_attempt.items()}

    def means(self, names: Sequence[str], score: Callable[[Any, Any], Sequence[float] | float]) -> Columns:
        """`score` takes a parsed attempt and its gold, and gives a number for each name."""
        rows = np.array([score(said, wanted or []) for said, wanted in self.parsed], dtype=np.float64)
        return self.averaged(dict(zip(names, rows.reshape(-1, len(names)).T, strict=True)))


@dataclass(frozen=True)
class Scorer:
    """One choice of the option `metrics`: per-item statistics, and the metrics over them."""

    label: str
    #: Called once, however many scorers share it.
    statistics: Callable[[Grading], Columns]
    metrics: tuple[Metric, ...]
    #: The statistics that are an item's own scores.
    item_metrics: tuple[str, ...] = ()
    #: Whether the first of those is 1 for a right answer and 0 for a wrong one.
    is_match: bool = False
    as_percent: bool = True
    settings: Mapping[str, Any] = field(default_factory=dict)
    check_gold: Callable[[Sequence[Item]], Iterable[Problem]] = lambda items: ()
    gold_warnings: Callable[[Sequence[Item]], Iterable[str]] = lambda items: ()
    #: Where it ranks, each item needs an answer that this function can read. The text says as what.
    reads: tuple[Callable[[str], object], str] = (str, "text")
    #: Whether an item gets the same statistics whichever others are graded with it.
    is_itemwise: bool = True
    #: The longest list that it can grade.
    most_entries: int = Shape.most_entries


@dataclass(frozen=True, kw_only=True)
class Settings:
    """The organizer's options that scorers depend on."""

    metrics: tuple[str, ...] = ()
    tolerance: float = 0
    positive: tuple[str, ...] = ()
    tokenizer: str = "default"
    bertscore_model: str = bertscore.DEFAULT_MODEL.name
    #: It lays out an item's question and options.
    benchmark: Benchmark = field(default_factory=Benchmark)


@dataclass(frozen=True, kw_only=True)
class Kind:
    """One choice of the option `kind`."""

    label: str
    #: None for text.
    shape: Shape | None = None
    #: By name, in the order in which the signature lists their settings. The first is the default.
    scorers: Callable[[Settings], Mapping[str, Scorer]]
    #: The match that says whether an item is right, where none is among the chosen metrics.
    match: Scorer
    gold_warnings: Callable[[Sequence[Item]], Iterable[str]] = lambda items: ()
    #: Whether a person may answer by ticking several of an item's options.
    takes_options: bool = False


def one_metric(metric: Metric, statistics: Callable[[Grading], Columns], **more: Any) -> Scorer:
    return Scorer(metric.label, statistics, (metric,), **more)


def mean_of(name: str, label: str, statistics: Callable[[Grading], Columns], **more: Any) -> Scorer:
    """The mean over items of the statistic of this name."""
    metric = Metric(name, label, compute=FromSums.mean(name))
    return one_metric(metric, statistics, item_metrics=(name,), **more)


def f1_of_sums(name: str, label: str, statistics: Callable[[Grading], Columns]) -> Scorer:
    """The F1 of all items' entries together, from the statistics `shared` and `entries`."""
    compute = FromSums(lambda sums, count: 2 * sums["shared"] / sums["entries"])
    return one_metric(Metric(name, label, compute=compute), statistics)


def text_means(label: str, score: PairScorer, labels: Mapping[str, str], *, model: bool = False) -> Scorer:
    """The mean over items of each score that `labels` names, against the item's best reference."""

    def statistics(grading: Grading) -> Columns:
        columns = score_items(score, grading.gold, grading.predictions, grading.context)
        return {name: columns[name] for name in labels}

    metrics = (Metric(name, labels[name], compute=FromSums.mean(name), needs_model=model) for name in labels)
    return Scorer(label, statistics, tuple(metrics), item_metrics=tuple(labels))


def text_mean(name: str, label: str, score: Callable[[str, str], float], **more: Any) -> Scorer:
    """`score` takes a prediction and a reference."""
    return replace(text_means(label, answer_match.match_scorer(name, score), {name: label}), **more)


def numeric_match(tolerance: float) -> Scorer:
    return text_mean(
        "numeric_match",
        "Numeric match",
        partial(answer_match.close_number, tolerance),
        is_match=True,
        reads=(answer_match.read_number, "a number"),
        settings={"tolerance": tolerance},
    )
