"""The score of a run that gives the gold's own answers, and why it is not the best that a metric has."""

import math
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import TypedDict

from scoring.benchmark import GradingContext
from scoring.benchmarks import get_benchmark
from scoring.benchmarks.judging import items_problem
from scoring.benchmarks.kinds import KINDS
from scoring.benchmarks.kinds.ranking import AT_DEPTH, relevant_count
from scoring.benchmarks.kinds.text import class_of
from scoring.benchmarks.options import split_list
from scoring.data import Gold, Item, Predictions
from scoring.metric import Metric
from scoring.metrics.answer_match import fold, read_number, read_options
from scoring.metrics.tokens import unicode_tokens
from scoring.setup import BENCHMARK
from scoring.summary import summarize

_NEEDS_MODEL = "bertscore"
_EXACTNESS = 1e-9
_UNEXPLAINED = "This metric cannot reach its best on these answers. Choose another."


class SelfScore(TypedDict):
    label: str
    #: As pages show them. The score is empty for a metric that needs a model.
    score: str
    best: str
    is_short: bool
    #: Each says a cause and its fix.
    reasons: list[str]


def score_against_itself(options: Mapping[str, str], gold: Gold, context: GradingContext) -> list[SelfScore]:
    """One for each metric of `custom` with these options. It loads no model."""
    benchmark = get_benchmark(BENCHMARK, options)
    chosen = [name for name in split_list(benchmark.settings()["metrics"]) if name != _NEEDS_MODEL]
    grader = get_benchmark(BENCHMARK, {**options, "metrics": chosen})
    answers = {item.id: (grader.as_prediction(item.answers[0]),) for item in gold.items}
    scores = grader.grade(gold, Predictions(answers), context)
    values = summarize(grader, gold, scores).metrics

    def scored(metric: Metric) -> SelfScore:
        best, value = float(metric.higher_is_better), values.get(metric.name)
        if metric.needs_model:
            reasons = list(_blank_answers(gold.items))
        elif value is not None and math.isclose(value, best, abs_tol=_EXACTNESS):
            reasons = []
        else:
            own = scores.columns.get(metric.name, ())
            short = [item for item, one in zip(gold.items, own, strict=False) if one < 1 - _EXACTNESS]
            reasons = list(_reasons(metric.name, options, gold.items, short)) or [_UNEXPLAINED]
        shown = "" if metric.needs_model else "undefined" if value is None else metric.format(value)
        return SelfScore(
            label=metric.label, score=shown, best=metric.format(best), is_short=bool(reasons), reasons=reasons
        )

    return [scored(benchmark.metric_named(metric.name)) for metric in benchmark.metrics]


def _reasons(
    metric: str, options: Mapping[str, str], items: Sequence[Item], short: Sequence[Item]
) -> Iterator[str]:
    """`short` are the items without full marks, where the metric scores single items."""
    kind = options.get("kind") or "text"
    shape = KINDS[kind].shape
    if kind == "text":
        yield from _blank_answers(items)
        yield from _text_reasons(metric, options, items, [item for item in short if item.answers[0]])
    elif kind == "ranking":
        yield from _ranking_reasons(metric, short)
    elif shape and shape.is_list:
        if all(item.answers[0] == "[]" for item in items):
            yield "Every answer is the empty list, so there is nothing to find. Check the answer field."
    elif metric in ("pearson", "spearman"):
        yield (
            "Every answer is the same number, and a correlation needs numbers that differ. "
            "Check the answer field, or choose MAE or RMSE."
        )


def _blank_answers(items: Sequence[Item]) -> Iterator[str]:
    blank = (item for item in items if not item.answers[0])
    return _of_items(blank, "the answer is blank, which no run can match", "Fill it in, or remove the item.")


def _text_reasons(
    metric: str, options: Mapping[str, str], items: Sequence[Item], short: Sequence[Item]
) -> Iterator[str]:
    def explain(holds: Callable[[str], object], what: str, fix: str) -> Iterator[str]:
        nonlocal short
        found = [item for item in short if holds(item.answers[0])]
        short = [item for item in short if not holds(item.answers[0])]
        return _of_items(found, what, fix)

    labels = set(map(class_of, items))
    if metric.startswith("rouge"):
        yield from explain(
            unicode_tokens,
            "the answer has none of a to z and 0 to 9, which is all that ROUGE reads by default",
            "Under “Words”, choose “In any script” (tokenizer=unicode).",
        )
        yield from explain(
            str, "the answer has no letter or digit for ROUGE to count", "Write it in words, or choose chrF."
        )
    elif metric == "numeric_match":
        fix = "Write a number without a unit, or choose Exact match or Relaxed accuracy."
        yield from explain(lambda text: read_number(text) is None, "the answer is not a number", fix)
    elif metric == "option_letters":
        fix = "Write letters such as A or A,C, or choose Exact match."
        yield from explain(lambda text: read_options(text) is None, "the answer is not option letters", fix)
    elif metric == "bleu" and all(len(item.answers[0].split()) < 4 for item in items):
        yield (
            "BLEU counts runs of four words between spaces, and no answer has that many, "
            "so every run scores 0. Choose chrF, which suits short answers and scripts without spaces."
        )
    elif metric == "mcc" and len(labels - {""}) == 1:
        yield "Every item has the same label, and MCC needs two. Check the answer field, or choose Accuracy."
    elif metric == "positive_f1":
        fix = "Leave it out, or spell it as the gold does."
        for label in split_list(options["positive"]):
            if fold(label) not in labels:
                yield f"No item has the positive label {label}, so its F1 is always 0. {fix}"
    what = "this metric does not accept the answer as it is written"
    yield from _of_items(short, what, "Reword it, or choose another metric.")


def _ranking_reasons(metric: str, short: Sequence[Item]) -> Iterator[str]:
    yield from _of_items(
        (item for item in short if not relevant_count(item)),
        "nothing is relevant, so every run scores 0 there",
        "Remove those items, or give each an entry with a grade above 0.",
    )
    if (found := AT_DEPTH.fullmatch(metric)) and (crowded := list(filter(relevant_count, short))):
        what = f"more entries are relevant than fit in the first {found[2]}"
        most = max(map(relevant_count, crowded))
        yield from _of_items(
            crowded, what, f"That is usual for recall. To avoid it, use recall@{most} or nDCG."
        )


def _of_items(items: Iterable[Item], what: str, fix: str) -> Iterator[str]:
    return map(str, items_problem(items, what, fix))
