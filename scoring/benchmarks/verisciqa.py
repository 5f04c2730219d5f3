"""VeriSciQA: one letter from A to D for each question about a figure."""

import re
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from scoring.benchmark import Benchmark, Breakdown, GradingContext, ItemView, Option
from scoring.benchmarks.fields import lettered, list_of, text_of
from scoring.benchmarks.judging import check_labels, grade_labels, units_by
from scoring.benchmarks.options import refuse_exposed_answer
from scoring.data import Gold, Item, Predictions
from scoring.errors import Problem
from scoring.item_scores import ItemScores

_EXPECTED = "one letter from A to D"
_LETTER = re.compile(r"\(([A-D])\)|([A-D])(?:\.|\).*)?", re.DOTALL)


def read_letter(text: str) -> str:
    match = _LETTER.fullmatch(text.strip().upper())
    return match[1] or match[2] if match else ""


class VeriSciQA(Benchmark):
    name = "verisciqa"
    title = "VeriSciQA"
    description = "Answer a four-way multiple-choice question about a figure from a scientific paper."
    # The release's own field names could not be confirmed, so each of them can be mapped.
    options = (
        Option("id", "Id field", "Without it, rows are numbered from 0.", "id"),
        Option("answer", "Answer field", "The right letter.", "answer"),
        Option("question", "Question field", default="question"),
        Option("options", "Options field", "A list, or an object keyed by letter.", "options"),
        Option("image", "Image field", "The figure's file name.", "image"),
        Option("domain", "Domain field", default="domain"),
        Option("figure_type", "Figure type field", default="figure_type"),
    )

    def __init__(self, **names: str) -> None:
        self._names = names
        self.input_fields = tuple(names[key] for key in names if key not in ("id", "answer"))
        refuse_exposed_answer(names["answer"], (names["id"], *self.input_fields))
        self.id_field = names["id"]
        self.numbers_rows = self.id_field == "id"
        self.answer_field = names["answer"]
        self.image_fields = (names["image"],)
        self.breakdowns = (self._breakdown("domain", "Domain"), self._breakdown("figure_type", "Figure type"))

    def grade(self, gold: Gold, predictions: Predictions, context: GradingContext) -> ItemScores:
        return grade_labels(gold, predictions, read_letter, _EXPECTED)

    def units(self, gold: Gold) -> Sequence[str]:
        return units_by(gold, lambda item: text_of(item.fields.get(self._names["image"])))

    def check_gold(self, items: Sequence[Item]) -> Iterable[Problem]:
        return check_labels(items, read_letter, _EXPECTED)

    def view(self, fields: Mapping[str, Any]) -> ItemView:
        options = lettered(fields.get(self._names["options"]))
        return ItemView(
            question=text_of(fields.get(self._names["question"])),
            options=tuple((letter, _without_letter(letter, text)) for letter, text in options),
            licence="CC BY-SA 4.0",
            licence_url="https://creativecommons.org/licenses/by-sa/4.0/",
            credit="VeriSciQA, DataJuicer team (2025)",
            credit_url="https://arxiv.org/abs/2511.19899",
        )

    def _breakdown(self, name: str, label: str) -> Breakdown:
        return Breakdown(name, label, lambda item: list_of(item.fields.get(self._names[name])))


def _without_letter(letter: str, option: str) -> str:
    return re.sub(rf"^\(?{re.escape(letter)}[.):]\s+", "", option)
