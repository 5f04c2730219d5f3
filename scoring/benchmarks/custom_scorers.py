"""The metrics that `custom` offers. To add one, add it to `scorers`."""

import math
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from decimal import Decimal
from functools import partial
from typing import Any

from scoring.benchmark import GradingContext
from scoring.benchmarks.classification import class_columns, hits, macro_f1
from scoring.benchmarks.judging import Readings, items_problem
from scoring.data import Gold, Item, Predictions
from scoring.errors import Problem
from scoring.item_scores import Columns
from scoring.metric import FromSums, Metric
from scoring.metrics import answer_match, bertscore, rouge
from scoring.metrics.answer_match import fold, read_number, read_options
from scoring.metrics.references import PairScorer, score_items

#: Each class costs two statistics for every item.
MAX_CLASSES = 100


@dataclass(frozen=True)
class Scorer:
    """One choice of the option `metrics`: per-item statistics, and the metrics over them."""

    label: str
    statistics: Callable[[Gold, Predictions, GradingContext], Columns]
    metrics: tuple[Metric, ...]
    #: The statistics that are an item's own scores.
    item_metrics: tuple[str, ...] = ()
    #: Whether the first of those is 1 for a right answer and 0 for a wrong one.
    is_match: bool = False
    as_percent: bool = True
    settings: Mapping[str, Any] = field(default_factory=dict)
    check_gold: Callable[[Sequence[Item]], Iterable[Problem]] = lambda items: ()
    #: Where it ranks, each item needs an answer that this function can read. The text says as what.
    reads: tuple[Callable[[str], object], str] = (str, "text")


def scorers(tolerance: float = 0, bertscore_model: str = bertscore.DEFAULT_MODEL.name) -> dict[str, Scorer]:
    """In the order in which the signature lists their settings."""
    letters = _match("option_letters", "Option letters", answer_match.same_options)
    number = _match("numeric_match", "Numeric match", partial(_close_number, tolerance))
    macro = Metric("macro_f1", "Macro-F1", compute=FromSums(macro_f1, hits))
    overlap = _means("ROUGE", rouge.rouge_scores, {"rougeL.f1": "ROUGE-L F1", "rouge1.f1": "ROUGE-1 F1"})
    model = bertscore.MODELS[bertscore_model]
    bert_scores = partial(bertscore.bert_scores, model=model)
    similarity = _means("BERTScore", bert_scores, {"bertS.f1": "BERTScore F1"}, model=True)
    return {
        "exact_match": _match("exact_match", "Exact match", answer_match.same_text),
        "option_letters": replace(letters, reads=(read_options, "option letters")),
        "numeric_match": replace(number, reads=(read_number, "a number"), settings={"tolerance": tolerance}),
        "macro_f1": Scorer("Macro-F1", _class_statistics, (macro,), check_gold=_check_classes),
        "rouge": replace(overlap, as_percent=False, settings=rouge.SETTINGS),
        "bertscore": replace(similarity, as_percent=False, settings=model.settings),
    }


def _means(label: str, score: PairScorer, labels: Mapping[str, str], *, model: bool = False) -> Scorer:
    """The mean over items of each score that `labels` names."""

    def statistics(gold: Gold, predictions: Predictions, context: GradingContext) -> Columns:
        columns = score_items(score, gold, predictions, context)
        return {name: columns[name] for name in labels}

    metrics = (Metric(name, labels[name], compute=FromSums.mean(name), needs_model=model) for name in labels)
    return Scorer(label, statistics, tuple(metrics), item_metrics=tuple(labels))


def _match(name: str, label: str, matcher: answer_match.Matcher) -> Scorer:
    return replace(_means(label, answer_match.match_scorer(name, matcher), {name: label}), is_match=True)


def _close_number(tolerance: float, prediction: str, reference: str) -> bool:
    value, target = read_number(prediction), read_number(reference)
    if not tolerance or value is None or target is None or not all(map(math.isfinite, (value, target))):
        return answer_match.same_number(prediction, reference)
    return abs(value - target) <= Decimal(str(tolerance)) * abs(target)


def class_of(item: Item) -> str:
    return fold(item.answers[0]) if item.answers else ""


def _class_statistics(gold: Gold, predictions: Predictions, context: GradingContext) -> Columns:
    truths = [class_of(item) for item in gold.items]
    predicted = Readings.of(gold, predictions, lambda text, _: fold(text)).answers
    return class_columns(sorted(set(truths) - {""}), truths, predicted)


def _check_classes(items: Sequence[Item]) -> Iterator[Problem]:
    fix = "Leave out macro_f1."
    several = (item for item in items if len(item.answers) > 1)
    yield from items_problem(several, "there are several answers, where macro-F1 needs one class", fix)
    if (count := len(set(map(class_of, items)))) > MAX_CLASSES:
        yield Problem(f"The gold has {count:,} different answers; macro-F1 takes {MAX_CLASSES} classes.", fix)
