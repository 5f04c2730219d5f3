"""What both MathVista graders share: the items, their breakdowns and the customary table."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from string import ascii_uppercase
from typing import Any

from scoring.benchmark import AnswerInput, Benchmark, Breakdown, Column, ItemView
from scoring.benchmarks.fields import lettered, list_of, mapping_of, text_of
from scoring.benchmarks.judging import items_problem, name_ids
from scoring.data import Gold, Item
from scoring.errors import Problem

_BREAKDOWNS = {
    "question_type": "Question type",
    "answer_type": "Answer type",
    "language": "Language",
    "source": "Source",
    "category": "Category",
    "task": "Task",
    "context": "Visual context",
    "grade": "Grade",
    "skills": "Skill",
}
_TASKS = {
    "FQA": "figure question answering",
    "GPS": "geometry problem solving",
    "MWP": "math word problem",
    "TQA": "textbook question answering",
    "VQA": "visual question answering",
}
_SKILLS = {
    "ALG": "algebraic reasoning",
    "ARI": "arithmetic reasoning",
    "GEO": "geometry reasoning",
    "LOG": "logical reasoning",
    "NUM": "numeric commonsense",
    "SCI": "scientific reasoning",
    "STA": "statistical reasoning",
}


@dataclass(frozen=True)
class Question:
    """What an item asks, and for what kind of answer."""

    text: str = ""
    #: Empty unless the question is multiple choice.
    choices: tuple[str, ...] = ()
    answer_type: str = "text"
    #: The decimal places of a float.
    precision: int = 0
    unit: str = ""

    @classmethod
    def of(cls, item: Item) -> "Question":
        """From the item's fields; what they leave unsaid is inferred from the form of its answer."""
        answer = item.answers[0].strip() if item.answers else ""
        is_free_form = text_of(item.fields.get("question_type")) == "free_form"
        precision = re.fullmatch(r"(\d{1,3})(?:\.0*)?", text_of(item.fields.get("precision")))
        return cls(
            text=text_of(item.fields.get("question")),
            choices=() if is_free_form else tuple(list_of(item.fields.get("choices"))),
            answer_type=text_of(item.fields.get("answer_type")) or _type_of(answer),
            precision=int(precision[1]) if precision else len(answer.partition(".")[2]),
            unit=text_of(item.fields.get("unit")),
        )

    @property
    def by_letter(self) -> dict[str, str]:
        return dict(zip(ascii_uppercase, self.choices, strict=False))


def _categories(name: str, item: Item) -> list[str]:
    return list_of(_metadata(name, item.fields))


class MathVistaDataset(Benchmark):
    description = "Solve mathematical problems that are posed with charts, diagrams and photographs."
    id_field = "pid"
    figure_type_field = "context"
    input_fields = (
        *("question", "query", "image", "choices", "unit", "precision"),
        *("question_type", "answer_type", "metadata"),
    )
    other_fields = ("answer_option", "img_height", "img_width")
    breakdowns = tuple(
        Breakdown(name, label, partial(_categories, name)) for name, label in _BREAKDOWNS.items()
    )

    @property
    def columns(self) -> tuple[Column, ...]:
        return (
            Column("accuracy", "ALL", "accuracy"),
            *(Column(key, key, "accuracy", "Task", ("task", task)) for key, task in _TASKS.items()),
            *(Column(key, key, "accuracy", "Skill", ("skills", skill)) for key, skill in _SKILLS.items()),
        )

    def check_gold(self, items: Sequence[Item]) -> Iterable[Problem]:
        without_choices = (
            item
            for item in items
            if text_of(item.fields.get("question_type")) == "multi_choice" and not Question.of(item).choices
        )
        return items_problem(
            without_choices, "a multiple-choice question has no choices", "Give them as a list in `choices`."
        )

    def takes_list(self, fields: Mapping[str, Any]) -> bool:
        return fields.get("answer_type") == "list"

    def view(self, fields: Mapping[str, Any]) -> ItemView:
        unit = text_of(fields.get("unit"))
        source = _metadata("source", fields)
        return ItemView(
            question=text_of(fields.get("question")) + (f" (Unit: {unit})" if unit else ""),
            options=lettered(fields.get("choices")),
            licence="CC BY-SA 4.0",
            licence_url="https://creativecommons.org/licenses/by-sa/4.0/",
            credit=(f"{source}, in " if source else "") + "MathVista, Lu et al. (2024)",
            credit_url="https://arxiv.org/abs/2310.02255",
        )

    def answer_input(self, fields: Mapping[str, Any]) -> AnswerInput:
        question = Question.of(Item("", (), fields))
        hints = {
            "integer": "A whole number, without a unit.",
            "float": f"A number without a unit. Decimal places: {question.precision}.",
            "list": "A list, written like [1, 2, 3].",
        }
        if question.choices:
            return AnswerInput(choices=lettered(fields.get("choices")))
        return AnswerInput(takes_text=True, hint=hints.get(question.answer_type, ""))


def bare_gold_warnings(gold: Gold) -> tuple[str, ...]:
    if any("choices" in item.fields or "question_type" in item.fields for item in gold.items):
        return ()
    return ("The gold has no `choices` field, so an option letter cannot be matched to its choice.",)


def count_warning(what: str, ids: Sequence[str]) -> tuple[str, ...]:
    return (f"{what}: {len(ids):,} ({name_ids(ids)}).",) if ids else ()


def states_answer_types(gold: Gold) -> bool:
    return all(item.fields.get("answer_type") for item in gold.items)


def _type_of(answer: str) -> str:
    if number := re.fullmatch(r"-?\d+(\.\d+)?", answer):
        return "float" if number[1] else "integer"
    return "list" if answer.startswith("[") else "text"


def _metadata(name: str, fields: Mapping[str, Any]) -> Any:
    """Tables hold `metadata` in one cell, or flatten it with or without a prefix."""
    return fields.get(name) or fields.get(f"metadata.{name}") or mapping_of(fields.get("metadata")).get(name)
