"""Checks the answers of one file against the benchmark's shape."""

from typing import Any

from scoring.errors import Problem, WrongShape
from scoring.lists import is_plain
from scoring.reading.findings import Findings
from scoring.reading.values import as_text
from scoring.shapes import EMPTY_LIST, Shape, stored

BLANK_AS_EMPTY_LIST = "Blanks among lists without brackets, read as empty lists"


def is_blank(value: Any) -> bool:
    return not isinstance(value, list | dict) and not as_text(value).strip()


class ShapedAnswers:
    def __init__(self, shape: Shape, findings: Findings, *, is_gold: bool = False) -> None:
        self._shape = shape
        self._findings = findings
        self._is_gold = is_gold
        self._are_plain: set[bool] = set()
        self.has_failed = False

    def read(self, value: Any, place: str) -> str:
        """The text to store. It is empty for a blank, and for a wrong shape, which is noted as a problem."""
        if is_blank(value):
            return ""
        self._are_plain.add(is_plain(value))
        try:
            parsed = self._shape.read(
                value, lambda subject: self._findings.count(subject, place), is_gold=self._is_gold
            )
        except WrongShape as wrong:
            self.has_failed = True
            self._findings.problem(Problem(f"The answer {wrong.what}.", wrong.fix or self._shape.hint, place))
            return ""
        return stored(parsed)

    @property
    def blank(self) -> str:
        """What a blank stands for, once all is read. Without brackets, it is how to write an empty list."""
        return EMPTY_LIST if self._shape.is_list and self._are_plain == {True} else ""
