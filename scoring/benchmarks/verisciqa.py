"""VeriSciQA: one letter from A to D for each question about a figure."""

import re
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from scoring.benchmark import Benchmark, Breakdown, GradingContext, ItemView
from scoring.benchmarks.fields import lettered, text_of
from scoring.benchmarks.judging import check_labels, grade_labels, units_by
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
    numbers_rows = True
    input_fields = ("question", "options", "image", "domain", "figure_type")
    breakdowns = (Breakdown("domain", "Domain"), Breakdown("figure_type", "Figure type"))

    def grade(self, gold: Gold, predictions: Predictions, context: GradingContext) -> ItemScores:
        return grade_labels(gold, predictions, read_letter)

    def complaint_about(self, prediction: str) -> str:
        return "" if read_letter(prediction) else f"not {_EXPECTED}"

    def units(self, gold: Gold) -> Sequence[str]:
        return units_by(gold, lambda item: text_of(item.fields.get("image")))

    def check_gold(self, items: Sequence[Item]) -> Iterable[Problem]:
        return check_labels(items, read_letter, _EXPECTED)

    def view(self, fields: Mapping[str, Any]) -> ItemView:
        options = lettered(fields.get("options"))
        return ItemView(
            question=text_of(fields.get("question")),
            options=tuple((letter, _without_letter(letter, text)) for letter, text in options),
            licence="CC BY-SA 4.0",
            licence_url="https://creativecommons.org/licenses/by-sa/4.0/",
            credit="VeriSciQA, DataJuicer team (2025)",
            credit_url="https://arxiv.org/abs/2511.19899",
        )


def _without_letter(letter: str, option: str) -> str:
    return re.sub(rf"^\(?{re.escape(letter)}[.):]\s+", "", option)
