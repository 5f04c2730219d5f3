"""A figure's draft, as it grows from a model's replies. What breaks a rule stays lacking."""

import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

from scoring.drafting.figures import Figure
from scoring.drafting.prompt import FIGURE_TYPE, PARTS, QUESTION_KEYS, SUBFIGURES
from scoring.drafting.questions import (
    LETTERS,
    MAX_SUBFIGURES,
    BrokenRule,
    Form,
    Question,
    QuestionType,
    checked,
)
from scoring.metrics.answer_match import read_options
from scoring.reading.row_search import fold
from scoring.reading.values import JSON_DECODER, as_text

_LONGEST_TEXT = 1000
#: Of a key's mentions in a reply, so that one which repeats itself for ever is read quickly.
_MENTIONS_TRIED = 5


@dataclass
class Draft:
    figure: Figure
    #: Of its image.
    sha256: str
    figure_type: str = ""
    subfigures: int | None = None
    #: By the name of their type.
    questions: dict[str, Question] = field(default_factory=dict)
    #: The parts that it still needs, each with what was wrong the last time. That never quotes a reply.
    lacking: dict[str, str] = field(default_factory=lambda: dict.fromkeys(PARTS, ""))

    def take(self, reply: str, figure_types: Sequence[str]) -> None:
        text = reply.rpartition("</think>")[2]
        for part in list(self.lacking):
            try:
                self._fill(part, _value_of(part, text), figure_types)
                del self.lacking[part]
            except BrokenRule as broken:
                self.lacking[part] = str(broken)

    def miss(self, reason: str) -> None:
        self.lacking = dict.fromkeys(self.lacking, reason)

    def _fill(self, part: str, value: Any, figure_types: Sequence[str]) -> None:
        if part == FIGURE_TYPE:
            self.figure_type = _figure_type(value, figure_types)
        elif part == SUBFIGURES:
            self.subfigures = _subfigures(value)
        else:
            question = _question(QUESTION_KEYS[part], value)
            self.questions[question.type.name] = question


def _value_of(key: str, reply: str) -> Any:
    """The JSON after the key's last mention. So fences, chat and a fault in another part do no harm."""
    mentions = [found.end() for found in re.finditer(rf'"{key}"\s*:\s*', reply, re.IGNORECASE)]
    for start in reversed(mentions[-_MENTIONS_TRIED:]):
        with suppress(ValueError, RecursionError):
            return JSON_DECODER.raw_decode(reply, start)[0]
    raise BrokenRule("text", "It was absent, or was not valid JSON.")


def _figure_type(value: Any, figure_types: Sequence[str]) -> str:
    if found := {fold(name): name for name in figure_types}.get(fold(_text(value))):
        return found
    raise BrokenRule("text", "The figure type must be one from the list.")


def _subfigures(value: Any) -> int:
    if (digits := re.fullmatch(r"(\d{1,3})(\.0)?", _text(value))) and int(digits[1]) <= MAX_SUBFIGURES:
        # Some say that a single figure has none.
        return max(1, int(digits[1]))
    raise BrokenRule("subfigures", f"It must be a whole number from 1 to {MAX_SUBFIGURES}.")


def _question(question_type: QuestionType, value: Any) -> Question:
    if isinstance(value, str) and question_type.form == Form.UNANSWERABLE and value.rstrip().endswith("?"):
        value = {"question": value}
    if not isinstance(value, dict) or not isinstance(value.get("question"), str):
        raise BrokenRule("text", 'It must be an object with a text under "question".')
    # Not the prompt's own dots, copied back.
    text = _text(value["question"]) if any(map(str.isalpha, value["question"])) else ""
    if question_type.form == Form.UNANSWERABLE:
        return checked(Question(question_type, text))
    answer, options = value.get("answer"), _options(value.get("options"))
    said = map(_text, answer if isinstance(answer, list) else [answer])
    joined = ", ".join(_as_letter(one, options) for one in said)
    return checked(Question(question_type, text, (_text(joined),), options))


def _as_letter(answer: str, options: Sequence[str]) -> str:
    """Of an option that is given by its text, as `Green` or `B) Green`. Anything else stays."""
    for letter, option in zip(LETTERS, options, strict=False):
        if not read_options(answer) and re.fullmatch(rf"(\(?{letter}[.):] )?{re.escape(option)}", answer):
            return letter
    return answer


def _options(value: Any) -> tuple[str, ...]:
    if isinstance(value, list) and all(isinstance(one, dict) and len(one) == 1 for one in value):
        # As SciVQA has them.
        merged = {letter: option for one in value for letter, option in one.items()}
        value = merged if len(merged) == len(value) and merged.keys() == set(LETTERS) else value
    if isinstance(value, dict):
        value = [option for _, option in sorted(value.items())]
    options = tuple(map(_text, value)) if isinstance(value, list) else ()
    lettered = [re.match(rf"\(?{one}[.):]\s+(.+)", text) for one, text in zip(LETTERS, options, strict=False)]
    bare = tuple(found[1] for found in lettered if found)
    return bare if len(bare) == len(options) else options


def _text(value: Any) -> str:
    if isinstance(value, dict | list) or len(text := as_text(value)) > _LONGEST_TEXT:
        raise BrokenRule("text", f"Each text must be plain, with at most {_LONGEST_TEXT:,} characters.")
    return " ".join(text.split())
