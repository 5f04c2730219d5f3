"""Grade a run against corrected gold, and reuse its scores for the items that the correction left alone."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

import numpy as np

from scoring.benchmark import Benchmark, GradingContext
from scoring.benchmarks import is_built_in
from scoring.benchmarks.custom import Custom
from scoring.benchmarks.kinds.text import class_of
from scoring.benchmarks.mathvista.dataset import MathVistaDataset, bare_gold_warnings, states_answer_types
from scoring.benchmarks.sciclaimeval import ClaimVerification
from scoring.data import Gold, Item, Predictions
from scoring.gold_cache import cached_for
from scoring.item_scores import ItemScores
from scoring.summary import Positions


@dataclass(frozen=True)
class _Plan:
    """What to grade again. It is the same for every run."""

    to_grade: Gold
    #: For each item, where its score is among the earlier scores followed by those of `to_grade`.
    sources: Positions
    #: Items whose inputs changed, came or went, in both forms. A warning about one changes the run's.
    may_warn: tuple[Gold, ...]


def regrade(
    benchmark: Benchmark,
    gold: Gold,
    predictions: Predictions,
    context: GradingContext,
    *,
    earlier_gold: Gold,
    earlier_scores: ItemScores,
) -> ItemScores:
    """The result of `benchmark.grade(gold, predictions, context)`, with as few items graded as it takes.

    `earlier_scores` must come from `earlier_gold`, the same signature, and the same answers to its items.
    """
    plan = _cached_plan(benchmark, gold, earlier_gold) if is_built_in(benchmark) else None
    if plan is None or any(
        earlier_scores.warnings or benchmark.grade(part, predictions, context).warnings
        for part in plan.may_warn
    ):
        return benchmark.grade(gold, predictions, context)
    parts = [earlier_scores]
    if plan.to_grade.items:
        parts.append(benchmark.grade(plan.to_grade, predictions, context))
    columns = {
        name: np.concatenate([part.columns[name] for part in parts])[plan.sources]
        for name in earlier_scores.columns
    }
    if earlier_scores.extracted is None:
        return replace(earlier_scores, columns=columns)
    texts = [text for part in parts for text in part.extracted or ()]
    return replace(
        earlier_scores, columns=columns, extracted=tuple(texts[at] for at in plan.sources.tolist())
    )


def _cached_plan(benchmark: Benchmark, gold: Gold, earlier: Gold) -> _Plan | None:
    # A token stands for the earlier gold, which is unhashable and must not be kept alive.
    key = ("plan", benchmark.signature, cached_for(earlier, "token", object))
    return cached_for(gold, key, lambda: _plan(benchmark, gold, earlier))


def _plan(benchmark: Benchmark, gold: Gold, earlier: Gold) -> _Plan | None:
    if isinstance(benchmark, Custom) and not benchmark.is_itemwise:
        return None
    if _traits(benchmark, gold) != _traits(benchmark, earlier):
        return None
    # By their spelling, since 1, 1.0 and True are equal, but are graded as different texts.
    changed = _differing(
        {one.id: repr(one) for one in gold.items}, {one.id: repr(one) for one in earlier.items}
    )
    to_grade = _only(gold, changed | _needed_with(changed, benchmark, gold, earlier))
    places = {item_id: at for at, item_id in enumerate((*earlier.ids, *to_grade.ids))}
    sources = np.array([places[item_id] for item_id in gold.ids], dtype=np.intp)
    if not isinstance(benchmark, MathVistaDataset):
        return _Plan(to_grade, sources, ())
    reworded = _differing(*(_inputs(benchmark, _only(one, changed).items) for one in (gold, earlier)))
    versions = (_only(one, reworded) for one in (gold, earlier))
    return _Plan(to_grade, sources, tuple(one for one in versions if one.items))


def _traits(benchmark: Benchmark, gold: Gold) -> object:
    """What the grader takes from the gold as a whole."""
    if isinstance(benchmark, MathVistaDataset):
        return bare_gold_warnings(gold), states_answer_types(gold)
    return set(map(class_of, gold.items)) if _has_class_columns(benchmark) else None


def _needed_with(changed: set[str], benchmark: Benchmark, gold: Gold, earlier: Gold) -> set[str]:
    """The items without which the changed ones cannot be graded, or whose scores change with theirs."""
    if isinstance(benchmark, ClaimVerification):
        now, before = (list(zip(one.ids, benchmark.units(one), strict=True)) for one in (gold, earlier))
        pairs = {pair for item_id, pair in (*now, *before) if item_id in changed}
        return {item_id for item_id, pair in now if pair in pairs}
    if changed and _has_class_columns(benchmark):
        # One item of each class, so that the columns are those of the whole gold.
        return set({class_of(item): item.id for item in gold.items}.values())
    return set()


def _has_class_columns(benchmark: Benchmark) -> bool:
    return benchmark.name == "custom" and any(metric.name == "macro_f1" for metric in benchmark.metrics)


def _inputs(benchmark: Benchmark, items: Iterable[Item]) -> dict[str, str]:
    return {item.id: repr([item.fields.get(name) for name in benchmark.input_fields]) for item in items}


def _differing(first: dict[str, str], second: dict[str, str]) -> set[str]:
    return {item_id for item_id, _ in first.items() ^ second.items()}


def _only(gold: Gold, ids: set[str]) -> Gold:
    return Gold(tuple(item for item in gold.items if item.id in ids))
