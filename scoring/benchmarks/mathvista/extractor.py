"""Take the short answer out of a long response by fixed rules, where the authors ask a language model."""

import re
from collections.abc import Iterator
from itertools import groupby

from scoring.answers import choices
from scoring.answers.commitments import Passage, Weight, commitments
from scoring.answers.numbers import list_in, number_in
from scoring.answers.numerals import SCALES
from scoring.answers.refusals import is_tool_error, refuses
from scoring.answers.visible import visible_text
from scoring.benchmarks.mathvista.dataset import Question

#: Raise it whenever a response would give another answer.
EXTRACTOR_VERSION = 2


def extract(response: str, question: Question) -> str:
    """An extraction for the authors' normalisation; empty if the response gives no answer."""
    text = visible_text(response)
    if question.choices:
        return next(filter(None, _choices(text, question)), "")
    passages = commitments(_without_scales(text, question), question.text)
    return next(filter(None, (_free_answer(passage, question) for passage in passages)), "")


def declines(response: str) -> bool:
    """Whether a response without an answer is a refusal or a tool's error."""
    text = visible_text(response)
    return is_tool_error(text) or refuses(text)


def _choices(text: str, question: Question) -> Iterator[str]:
    """Letters, the surest first. A value that no choice has goes to the authors' nearest-choice rule."""
    options = question.by_letter
    # A choice may itself read like a refusal, as "cannot be determined" does.
    if len(text) > 1:
        whole = text.removesuffix(".").casefold()
        yield from (letter for letter, choice in options.items() if choice.strip().casefold() == whole)
    passages = commitments(choices.without_list(text, options), question.text)
    are_numbers = 2 * sum(bool(re.search(r"\d", choice)) for choice in question.choices) > len(options)
    sentences: list[str] = []
    # A choice that is only implied yields to a named one, unless that is a tier further down.
    for _, tier in groupby(
        passages, lambda one: (one.weight >= Weight.CONCLUDED, one.weight >= Weight.ASSERTED)
    ):
        start, values = len(sentences), []
        for passage in tier:
            sentences.append(passage.text)
            yield choices.choice_in(passage, options)
            if are_numbers and passage.weight and (value := number_in(passage, question.text)) is not None:
                yield choices.choice_of_value(value, options)
                values.append(f"{value:.15g}")
        yield choices.choice_implied(sentences[start:], question.text, options)
        yield from values
    yield from (choices.choice_paraphrased(sentence, options) for sentence in sentences)


def _free_answer(passage: Passage, question: Question) -> str:
    if question.answer_type in ("integer", "float"):
        value = number_in(passage, question.text)
        return "" if value is None else f"{value + 0.0:.15g}"
    if question.answer_type == "list":
        numbers = list_in(passage.text)
        return f"[{', '.join(numbers)}]" if numbers else ""
    return passage.text.strip(" *$\"'").removesuffix(".").strip("*()")


def _without_scales(text: str, question: Question) -> str:
    """`2.5 million` is 2.5 where the question counts in millions, as it must if it wants decimals."""
    asked = f"{question.text} {question.unit}".lower()
    for scale in SCALES:
        if scale in asked or (question.precision and scale.endswith("illion")):
            text = text.replace(f" {scale}", "")
    return text
