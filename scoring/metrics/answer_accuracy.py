"""Whether a text commits to the gold answer, by rules. The form of the gold decides how it is read."""

import math
import re
from collections.abc import Callable, Iterable
from functools import lru_cache
from typing import Literal, TypeVar

import numpy as np

from scoring.answers.choices import Choices
from scoring.answers.claims import claims, without_label
from scoring.answers.commitments import Passage, Weight
from scoring.answers.phrases import asserts
from scoring.answers.quantities import Quantity, claimed_quantity, lone_quantity
from scoring.answers.refusals import answers_after_all, calls_unanswerable
from scoring.answers.selections import choices_in, listed_choices, truths_in
from scoring.answers.visible import respelled
from scoring.benchmark import Benchmark
from scoring.data import Gold, Item, Predictions
from scoring.item_scores import Floats
from scoring.metrics.answer_match import fold, same_text

#: Raise it whenever an answer would get another verdict.
SETTINGS = {"answers": 3}
_TRUTH = {"yes": True, "true": True, "no": False, "false": False}
_UNNAMED_OPTIONS = dict.fromkeys("ABCDEFGH", "")
_CAPITALS = re.compile(r"\W*+(?:[A-H]\b\W*+)++")
_LONGEST_CACHED = 200
T = TypeVar("T")


def answer_accuracy(benchmark: Benchmark, gold: Gold, predictions: Predictions) -> Floats:
    """For each item, the share of its repeats that are right."""
    repeats = ((item, predictions.answers.get(item.id) or ("",)) for item in gold.items)
    shares = (
        sum(answers_item(benchmark, item, text) for text in texts) / len(texts) for item, texts in repeats
    )
    return np.fromiter(shares, dtype=np.float64, count=len(gold.items))


def answers_item(benchmark: Benchmark, item: Item, text: str) -> bool:
    if text.strip() and text in item.answers:
        return True
    view = benchmark.view(item.fields)
    judge = _judge_cached if len(text) <= _LONGEST_CACHED else _judge
    options = tuple(dict(view.options).items())
    return any(judge(text, one, view.question, options) for one in item.answers)


def _judge(response: str, reference: str, question: str, options: tuple[tuple[str, str], ...]) -> bool:
    return is_right(response, reference, question, dict(options))


# Many of a run's short answers are those of an earlier run, of its own team or another.
_judge_cached = lru_cache(maxsize=20_000)(_judge)


def is_right(response: str, reference: str, question: str = "", options: Choices | None = None) -> bool:
    text = without_label(response)
    if same_text(text, reference) or same_text(response, reference):
        return True
    if not text or not (reference := respelled(reference).strip()):
        return False
    passages = claims(text, question)
    letters = options or (_UNNAMED_OPTIONS if _CAPITALS.fullmatch(reference) else {})
    if wanted := listed_choices(reference, letters):
        return _first(passages, lambda one: choices_in(one, letters)) == wanted
    match _read_gold(reference):
        case bool(truth):
            return _first(passages, truths_in) == {truth}
        case Quantity() as target:
            return _covers(target, claimed_quantity(passages, question))
        case "unanswerable":
            stated = (one.text for one in passages if one.is_stated)
            declines = calls_unanswerable(text) and all(map(calls_unanswerable, stated))
            return declines and not answers_after_all(text, question)
    return asserts(_surest(passages), reference, question)


@lru_cache(maxsize=10_000)
def _read_gold(reference: str) -> bool | Quantity | Literal["unanswerable"] | None:
    if (truth := _TRUTH.get(fold(reference))) is not None:
        return truth
    return "unanswerable" if calls_unanswerable(reference) else lone_quantity(reference)


def _first(passages: Iterable[Passage], read: Callable[[Passage], T]) -> T | None:
    return next(filter(None, map(read, passages)), None)


def _surest(passages: Iterable[Passage]) -> str:
    """Where no sentence stands out, the answer comes first and its reasons follow."""
    text = ""
    for passage in passages:
        text = passage.text
        if passage.weight > Weight.MENTIONED:
            break
    return text


def _covers(target: Quantity, said: Quantity | None) -> bool:
    """The same value or range, or one value between the ends of the range. 70% is 70, and also 0.7."""
    if said is None or not _same_unit(target, said):
        return False
    scales = (1, 100 ** (target.is_percent - said.is_percent))
    for low, high in ((said.low * scale, said.high * scale) for scale in scales):
        is_same = math.isclose(low, target.low, rel_tol=1e-12) and math.isclose(
            high, target.high, rel_tol=1e-12
        )
        if is_same or target.low < low == high < target.high:
            return True
    return False


def _same_unit(first: Quantity, second: Quantity) -> bool:
    """Either may leave it out, or shorten it."""
    stems = ((one[:3], other[:3]) for one in first.unit for other in second.unit)
    return not (first.unit and second.unit) or any(a.startswith(b) or b.startswith(a) for a, b in stems)
