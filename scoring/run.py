"""Score one file or DataFrame of predictions against one of gold."""

import gc
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from scoring.benchmark import Benchmark, GradingContext
from scoring.benchmarks import get_benchmark
from scoring.data import Gold, Predictions
from scoring.errors import Refusal
from scoring.item_scores import ItemScores
from scoring.limits import Limits
from scoring.means import find_metric, with_means
from scoring.reading.files import Source
from scoring.reading.gold import read_gold
from scoring.reading.predictions import read_predictions
from scoring.reading.verdicts import read_verdicts
from scoring.summary import Summary, summarize
from scoring.verdicts import Pool, apply_verdicts, signature_with, with_judged_accuracy

if TYPE_CHECKING:
    from pandas import DataFrame


@dataclass(frozen=True, kw_only=True)
class Result:
    summary: Summary
    signature: str
    #: In the order of `gold.items`.
    scores: ItemScores
    warnings: tuple[str, ...]
    gold: Gold
    predictions: Predictions
    #: The names of the columns of `scores` that are an item's own scores.
    item_metrics: tuple[str, ...] = ()

    def to_frame(self) -> "DataFrame":
        """A row for each item: `id`, its scores, and `extracted` where answers are extracted."""
        from pandas import DataFrame

        scores = {name: self.scores.columns[name] for name in self.item_metrics}
        frame = DataFrame({"id": self.gold.ids, **scores})
        return frame if self.scores.extracted is None else frame.assign(extracted=list(self.scores.extracted))


@contextmanager
def _collecting_seldom() -> Iterator[None]:
    """Nearly all that is read stays in use, and searching it for garbage takes a fifth of the time."""
    usual = gc.get_threshold()
    gc.set_threshold(200_000)
    try:
        yield
    finally:
        gc.set_threshold(*usual)


@_collecting_seldom()
def score_files(
    benchmark: Benchmark | str,
    gold: Source,
    predictions: Source,
    *,
    allow_partial: bool = False,
    rename: Mapping[str, str] | None = None,
    limits: Limits | None = None,
    context: GradingContext | None = None,
    id_field: str = "",
    prediction_field: str = "",
    verdicts: "Source | None" = None,
    means: Sequence[str] = (),
) -> Result:
    """Raises `Refusal` or `ModelUnavailable`. `rename` maps the gold's field names to the benchmark's.

    `id_field` and `prediction_field` name the fields of the predictions to read. A file of `verdicts` adds
    the metric `judged_accuracy`, and `means` adds those that it names, such as `mean(accuracy by language)`.
    """
    if isinstance(benchmark, str):
        benchmark = get_benchmark(benchmark)
    summed = benchmark if verdicts is None else with_judged_accuracy(benchmark)
    summed = with_means(summed, [find_metric(summed, name).name for name in means])
    with naming_file("Gold"):
        split = read_gold(benchmark, gold, rename=rename, limits=limits)
    with naming_file("Predictions"):
        read = read_predictions(
            benchmark,
            predictions,
            split.ids,
            allow_partial=allow_partial,
            limits=limits,
            id_field=id_field,
            prediction_field=prediction_field,
            items=split.items,
        )
    with naming_file("Verdicts"):
        judged = None if verdicts is None else read_verdicts(benchmark, verdicts, split, limits=limits)
    scores, signature = benchmark.grade(split, read, context or GradingContext()), benchmark.signature
    warnings = [*(f"Gold: {warning}" for warning in split.warnings), *read.warnings, *scores.warnings]
    if judged:
        pool = Pool(judged.verdicts)
        scores = apply_verdicts(benchmark, split, read, scores, pool)
        signature = signature_with(signature, pool.digest)
        warnings += (f"Verdicts: {warning}" for warning in judged.warnings)
    return Result(
        summary=summarize(summed, split, scores),
        signature=signature,
        scores=scores,
        warnings=tuple(warnings),
        gold=split,
        predictions=read,
        item_metrics=summed.item_metrics,
    )


@contextmanager
def naming_file(role: str) -> Iterator[None]:
    """Where two files are read, say which of them a refusal is about."""
    try:
        yield
    except Refusal as refusal:
        places = (", ".join(filter(None, (f"{role} file", one.where))) for one in refusal.problems)
        problems = (replace(one, where=place) for one, place in zip(refusal.problems, places, strict=True))
        raise type(refusal)(*problems) from refusal.__cause__
