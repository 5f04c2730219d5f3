r"""`mathvista-boxed`: EvalScope's rule, which finds `\boxed{}` in a response and compares by value."""

import math
import re
from collections import deque
from collections.abc import Iterable, Mapping
from typing import Any

from scoring.answers.arithmetic import evaluate
from scoring.benchmark import GradingContext, Option
from scoring.benchmarks.judging import Readings, reads_any
from scoring.benchmarks.mathvista import evalscope_1_14
from scoring.benchmarks.mathvista.dataset import MathVistaDataset, Question, bare_gold_warnings, count_warning
from scoring.benchmarks.mathvista.notation import NUMBER_WORDS, last_box
from scoring.data import Gold, Item, Predictions
from scoring.item_scores import ItemScores

_DEFAULT_RULES = "1.4"
_TOLERANCE = 1e-4
_MARKERS = ("he answer is", "final answer is", "答案是", "ANSWER:")
_NUMBER = re.compile(r"-?(?:\d++(?:\.\d++)?|\.\d++)")
_DECORATION = re.compile(r"\\?[$%]|\^\{?\\circ\}?|°|\\[(),;!]|\\(?:left|right|mathbf)|\\ ")
_TEXT = re.compile(r"\\text(?:bf)?\{([^{}]*+)\}")
_TRAILING_UNIT = re.compile(r"(?<=.)\\text\{[^{}]*+\}(?:\^\{?[23]\}?)?$")
_VARIABLE = re.compile(r"^[^=]{1,2}=(?=[^=]*+$)")
_THOUSANDS = re.compile(r"-?\d{1,3}(?:(?:,|\{,\})\d{3})++(?:\.\d++)?")


class MathVistaBoxed(MathVistaDataset):
    name = "mathvista-boxed"
    title = "MathVista (boxed answers)"
    prediction_field = "response"
    reads = "responses"
    options = (
        Option(
            "rules",
            "Rules",
            help="The release of EvalScope whose verdicts to give.",
            default=_DEFAULT_RULES,
            choices=((_DEFAULT_RULES, "EvalScope 1.4"), ("1.14", "EvalScope 1.14")),
        ),
    )
    #: Also for a subclass whose constructor does not call this one.
    rules = _DEFAULT_RULES

    def __init__(self, rules: str = _DEFAULT_RULES) -> None:
        self.rules = rules

    def grade(self, gold: Gold, predictions: Predictions, context: GradingContext) -> ItemScores:
        is_default = self.rules == _DEFAULT_RULES
        read, is_right = (_read, _is_right) if is_default else (evalscope_1_14.read, evalscope_1_14.is_right)
        readings = Readings.of(gold, predictions, read)
        warnings = bare_gold_warnings(gold) + _unboxed_warnings(gold, predictions)
        return ItemScores(
            {"correct": readings.share(is_right)},
            extracted=readings.shown(),
            warnings=warnings + readings.unreadable("no answer was found in the response"),
        )

    def finds_valid_answer(self, predictions: Predictions, items: Iterable[Item]) -> bool:
        return reads_any(_read if self.rules == _DEFAULT_RULES else evalscope_1_14.read, predictions, items)

    def settings(self) -> Mapping[str, Any]:
        return {} if self.rules == _DEFAULT_RULES else {"rules": self.rules}

    def as_prediction(self, answer: str) -> str:
        return rf"\boxed{{{answer}}}"

    def as_gold(self, answer: str, item: Item) -> str:
        return Question.of(item).by_letter.get(option_letter(answer), answer).strip()


def extract(response: str) -> str:
    _, opened, rest = response.rpartition("final answer is $")
    if opened and "$. I hope" in rest:
        return rest.partition("$. I hope")[0]
    if (box := last_box(response)) is not None:
        return box
    for marker in _MARKERS:
        if marker in response:
            return response.rpartition(marker)[2]
    return "".join(deque((number[0] for number in _NUMBER.finditer(response.replace(",", ""))), maxlen=1))


def clean(answer: str) -> str:
    answer = "".join(_DECORATION.sub("", answer).split()).removeprefix(":").rstrip(".,")
    answer = _TEXT.sub(r"\1", _TRAILING_UNIT.sub("", _VARIABLE.sub("", answer)))
    if _THOUSANDS.fullmatch(answer):
        return re.sub(r"[{,}]", "", answer)
    return NUMBER_WORDS.get(answer.lower(), answer)


def option_letter(answer: str) -> str:
    """The letter that is the whole answer, or else the last of A to E that stands alone in it."""
    bare = answer.strip("()*.").upper()
    if len(bare) == 1:
        return bare
    return "".join(re.findall(r"\b[A-E]\b", bare)[-1:])


def equivalent(answer: str, expected: str) -> bool:
    """Whether two cleaned answers are the same text, the same number, or lists of the same."""
    if expected.startswith("["):
        entries, wanted = (text.strip("[]()").split(",") for text in (answer, expected))
        return len(entries) == len(wanted) and all(map(_same_value, entries, wanted))
    return _same_value(answer, expected)


def _same_value(answer: str, expected: str) -> bool:
    if answer.lower() == expected.lower():
        return True
    value, target = evaluate(answer), evaluate(expected)
    if value is None or target is None:
        return False
    return any(math.isclose(value, target * scale, rel_tol=_TOLERANCE) for scale in (1, 100, 0.01))


def _unboxed_warnings(gold: Gold, predictions: Predictions) -> tuple[str, ...]:
    unboxed = [
        item_id
        for item_id in gold.ids
        for text in predictions.answers.get(item_id, ())
        if text.strip() and "boxed{" not in text and "ANSWER:" not in text
    ]
    what = r"Responses with no box (`\boxed{}`) and no `ANSWER:` line"
    advice = "These rules often misread them: ask the model for that form, or score with `mathvista`."
    return tuple(f"{count} {advice}" for count in count_warning(what, unboxed))


def _read(response: str, item: Item) -> str:
    return clean(extract(response))


def _is_right(answer: str, item: Item) -> bool:
    choices = Question.of(item).by_letter
    return any(_matches(answer, accepted.strip(), choices) for accepted in item.answers)


def _matches(answer: str, accepted: str, choices: dict[str, str]) -> bool:
    letter = next((letter for letter, choice in choices.items() if choice.strip() == accepted), "")
    if letter or re.fullmatch("[A-Z]", accepted):
        return option_letter(answer) == (letter or accepted)
    return equivalent(answer, clean(accepted))
