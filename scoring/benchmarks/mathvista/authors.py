"""`mathvista`: the authors' normalisation of a short answer."""

import re
from collections.abc import Mapping
from typing import Any

from rapidfuzz.distance import Levenshtein

from scoring.benchmark import GradingContext
from scoring.benchmarks.judging import Readings, name_ids
from scoring.benchmarks.mathvista.dataset import (
    MathVistaDataset,
    Question,
    bare_gold_warnings,
    states_answer_types,
)
from scoring.benchmarks.mathvista.extractor import EXTRACTOR_VERSION, extract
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
        warnings = bare_gold_warnings(gold)
        if not predictions.are_responses:
            correct = Readings.of(gold, predictions, lambda text, _: text).share(_is_right)
            method = f"{predictions.answer_field}, as submitted"
            return ItemScores({"correct": correct}, warnings=warnings, method=method)
        guessed: list[str] = []

        def read(response: str, item: Item) -> str:
            question = Question.of(item)
            if (answer := extract(response, question)) or not question.choices:
                return answer
            # The authors' model passes such a response on, and their rule takes the nearest choice.
            guessed.append(item.id)
            return response.strip()[:_OPENING_LENGTH]

        readings = Readings.of(gold, predictions, read)
        if guessed:
            what = "Responses that name no choice, given the nearest as the authors do"
            warnings += (f"{what}: {len(guessed):,} ({name_ids(guessed)}).",)
        # Where the answer's type is inferred from gold, this warning would reveal that type.
        if states_answer_types(gold):
            warnings += readings.unreadable("no answer was found in the response")
        return ItemScores(
            {"correct": readings.share(_is_right)},
            extracted=readings.shown(),
            warnings=warnings,
            method=f"{predictions.answer_field}, extracted by rules",
        )

    def settings(self) -> Mapping[str, Any]:
        return {"extractor": EXTRACTOR_VERSION}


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
