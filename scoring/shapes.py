"""Answers that are more than text. Each is stored as one text, which for a list or an object is JSON."""

import json
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from scoring.answer_view import AnswerView
from scoring.errors import WrongShape
from scoring.lists import Note, structure_of

EMPTY_LIST = "[]"

_as_json = json.JSONEncoder(ensure_ascii=False, check_circular=False).encode


def no_note(subject: str) -> None:
    """For a caller that has nobody to warn."""


@dataclass(frozen=True, kw_only=True)
class Shape:
    #: As in "the answer is not a number".
    form: str
    #: How to write one. It ends a refusal, and is shown to a person or a model that is asked for an answer.
    hint: str
    #: Teams are told this when an item has no answer.
    on_blank: str = "A blank is no answer. Write [] for an empty list."
    #: Gives plain JSON values that it would read alike, or raises `WrongShape`.
    parse: Callable[[Any, Note], Any]
    #: Where gold may have another form, and the best answer to such gold.
    parse_gold: Callable[[Any, Note], Any] | None = None
    best_answer: Callable[[Any], Any] = lambda gold: gold
    #: Takes a parsed answer, the parsed gold to compare it with or None, and the item's text.
    view: Callable[[Any, Any, str], AnswerView]
    is_list: bool = True
    most_entries: int = 100_000

    def read(self, value: Any, note: Note = no_note, *, is_gold: bool = False) -> Any:
        """From a file's value, a stored text or what a person typed. Raises `WrongShape`."""
        if self.is_list and len(value := structure_of(value, note)) > self.most_entries:
            raise WrongShape(f"has more than {self.most_entries:,} entries", "Give a shorter list.")
        return (self.parse_gold if is_gold and self.parse_gold else self.parse)(value, note)

    def load(self, text: str, *, is_gold: bool = False) -> Any:
        """None for a text that is blank or of another shape."""
        try:
            return self.read(text, is_gold=is_gold) if text.strip() else None
        except WrongShape:
            return None


def stored(parsed: Any) -> str:
    return parsed if isinstance(parsed, str) else _as_json(parsed)
