"""`mathvista`: the authors' normalisation of a short answer."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Any

from rapidfuzz.distance import Levenshtein

from scoring.benchmark import GradingContext
from scoring.benchmarks.judging import Readings, name_ids, reads_any
from scoring.benchmarks.mathvista.dataset import (
    MathVistaDataset,
    Question,
    bare_gold_warnings,
    count_warning,
    states_answer_types,
)
from scoring.benchmarks.mathvista.extractor import EXTRACTOR_VERSION, declines, extract
from scoring.data import Gold, Item, Predictions
from scoring.item_scores import ItemScores

#: How much of a response that names no choice is compared with the choices.
_OPENING_LENGTH = 200


class MathVista(MathVistaDataset):
    name = "mathvista"
    title = "MathVista"
    prediction_field = "extraction"
    reads = "either"

    def grade(self, gold: Gold, predictions: Predictions, context: GradingContext) -> ItemScores:
        if predictions.are_responses:
            return _grade_responses(gold, predictions)
        return ItemScores(
            {"correct": Readings.of(gold, predictions, lambda text, _: text).share(_is_right)},
            warnings=bare_gold_warnings(gold) + _empty_column_warnings(predictions),
            method=f"{predictions.answer_field}, as submitted",
        )

    def finds_valid_answer(self, predictions: Predictions, items: Iterable[Item]) -> bool:
        read = _possible_answer if predictions.are_responses else _normalized
        return reads_any(read, predictions, items)

    def as_gold(self, answer: str, item: Item) -> str:
        question = Question.of(item)
        has_one_spelling = question.choices or item.fields.get("answer_type")
        return (normalize(answer, question) or answer).strip() if has_one_spelling else answer

    def settings(self) -> Mapping[str, Any]:
        return {"extractor": EXTRACTOR_VERSION}


def _normalized(extraction: str, item: Item) -> str:
    return normalize(extraction, Question.of(item)) or ""


def _possible_answer(response: str, item: Item) -> str:
    """Without gold. Any response but a refusal gets the nearest choice, or may be of a type left unsaid."""
    question = Question.of(item)
    takes_any = question.choices or not item.fields.get("answer_type")
    return extract(response, question) or (response if takes_any and not declines(response) else "")


def _grade_responses(gold: Gold, predictions: Predictions) -> ItemScores:
    declined: list[str] = []
    guessed: list[str] = []
    unanswered: list[str] = []
    extraction = predictions.extraction
    found_none: list[str] = []
    left_to_rules: list[str] = []

    def read(response: str, item: Item) -> str:
        if extraction is None:
            return read_by_rules(response, item)
        if (answer := extraction.answers.get((item.id, response))) is None:
            left_to_rules.append(item.id)
            return read_by_rules(response, item)
        if not answer:
            found_none.append(item.id)
        return answer

    def read_by_rules(response: str, item: Item) -> str:
        question = Question.of(item)
        if answer := extract(response, question):
            return answer
        # Asked again without the gold answer, whose form would otherwise show in the count.
        if declines(response) and not extract(response, Question.of(replace(item, answers=()))):
            declined.append(item.id)
        elif question.choices:
            # The authors' model passes such a response on, and their rule takes the nearest choice.
            guessed.append(item.id)
            return response.strip()[:_OPENING_LENGTH]
        else:
            unanswered.append(item.id)
        return ""

    readings = Readings.of(gold, predictions, read)
    warnings = bare_gold_warnings(gold)
    warnings += count_warning("Responses in which the model found no answer, counted as wrong", found_none)
    warnings += count_warning("Responses that the model did not extract, read by the rules", left_to_rules)
    warnings += count_warning("Refusals and error messages in place of an answer, counted as wrong", declined)
    warnings += count_warning("Responses that name no choice, given the nearest as the authors do", guessed)
    # Where the answer's type is inferred from gold, this warning would reveal that type.
    if unanswered and states_answer_types(gold):
        count = "1 prediction" if len(unanswered) == 1 else f"{len(unanswered):,} predictions"
        why = "no answer was found in the response"
        warnings += (f"{count} counted as wrong: {why} ({name_ids(unanswered)}).",)
    extractor = f"the model {extraction.model}" if extraction else "rules"
    return ItemScores(
        {"correct": readings.share(_is_right)},
        extracted=readings.shown(),
        warnings=warnings,
        method=f"{predictions.answer_field}, extracted by {extractor}",
    )


def _empty_column_warnings(predictions: Predictions) -> tuple[str, ...]:
    texts = [text for repeats in predictions.answers.values() for text in repeats]
    if not texts or any(map(str.strip, texts)):
        return ()
    return (
        f"The `{predictions.answer_field}` column is empty, so every item is wrong. "
        "Fill it, or remove it to have the answers extracted from the responses.",
    )


def normalize(extraction: str, question: Question) -> str | None:
    """The answer in the spelling of gold, or None where it does not parse."""
    if question.choices:
        return _pick_choice(extraction.strip(), question)
    try:
        if question.answer_type == "integer":
            return str(int(float(extraction)))
        if question.answer_type == "float":
            return str(round(float(extraction), question.precision))
    except (ValueError, OverflowError):
        return None
    return extraction


def _pick_choice(extraction: str, question: Question) -> str:
    if bracketed := re.search(r"\(([a-zA-Z])\)", extraction):
        extraction = bracketed[1].upper()
    if extraction in question.by_letter:
        return question.by_letter[extraction]
    return min(question.choices, key=lambda choice: Levenshtein.distance(extraction, choice))


def _is_right(extraction: str, item: Item) -> bool:
    question = Question.of(item)
    answer = normalize(extraction, question)
    if answer is None:
        return False
    if question.choices:
        return answer.strip() in map(str.strip, item.answers)
    if item.fields.get("answer_type"):
        return answer in item.answers
    # Gold without types is not in the authors' spelling: its 0.50 stands for 0.5.
    return any(answer == normalize(accepted, question) for accepted in item.answers)
