"""SciVQA, by the method of the organizers' baseline (Borisova, Rauscher and Rehm 2025, section 4)."""

import re
from collections.abc import Hashable, Sequence
from random import Random

from scoring.benchmarks.fields import list_of, text_of
from scoring.data import Item
from scoring.prompts.general import Fields, Prompt, Prompter
from scoring.prompts.replies import chosen_options, stated_answer

#: The gold of every unanswerable question.
NO_ANSWER = "It is not possible to answer this question based only on the provided data."

_EXAMPLES = 5
_UNANSWERABLE_EXAMPLES = 2
_UNANSWERABLE = "unanswerable"
_ROLE = (
    "You are a scientist who is expert at reading the figures of research papers. "
    "Answer the question from the figure and its caption alone."
)
_LETTERS = "Reply with the letter of the right option. If several are right, list their letters, as in A,C."
_YES_OR_NO = "Reply Yes or No, or True or False where the question asks for that."
_BRIEF = "Reply with the value or phrase alone, written as in the figure, and with numbers in digits."
_OPEN = f"{_BRIEF} To a yes-or-no question, reply Yes or No."
_WAY_OUT = f"If the figure and caption do not hold the answer, reply exactly: {NO_ANSWER}"
_VISUAL = "The question refers to how things look in the figure: their colour, shape, size or position."
_GIVES_UP = re.compile(
    r"\b(?:(?:not |im)possible to|unable to|can(?:not|'t)(?: be)?) (?:answer|determine)|^unanswerable", re.I
)
_VERDICT = re.compile(r"(yes|no|true|false)(?:$|[,.;:!*\n])", re.IGNORECASE)


class SciVQAPrompter(Prompter):
    version = "scivqa-1"
    takes_examples = True

    def prompt(self, fields: Fields, examples: Sequence[Item], draw: Random) -> Prompt:
        shown = [self._example(item) for item in self._choose(fields, examples, draw)]
        heading = ["These examples are about other figures, which you are not shown."] if shown else []
        return Prompt(self.text(fields), system="\n\n".join([_ROLE, *heading, *shown]))

    def question(self, fields: Fields) -> str:
        facts = {"Figure type": _figure_type(fields), "Question type": _stated_type(fields)}
        lines = [f"{label}: {text}" for label, text in facts.items() if text]
        return "\n".join([*lines, super().question(fields)])

    def answer_form(self, fields: Fields) -> str:
        words = _stated_type(fields).split()
        if super().options(fields):
            form = _LETTERS
        elif words:
            form = _YES_OR_NO if "binary" in words else _BRIEF
        else:
            form = _OPEN
        if not words:
            return f"{form} {_WAY_OUT}"
        return f"{_VISUAL} {form}" if "visual" in words else form

    def shape(self, reply: str, fields: Fields) -> str:
        answer = stated_answer(reply)
        if _GIVES_UP.search(answer):
            return NO_ANSWER
        if options := super().options(fields):
            run_together = len(set(answer)) == len(answer) and set(answer) <= options.keys()
            return ",".join(sorted(answer) if run_together else chosen_options(answer, options)) or answer
        verdict = _VERDICT.match(answer)
        return verdict[1].capitalize() if verdict else answer

    def options(self, fields: Fields) -> dict[str, str]:
        is_binary = "binary" in _stated_type(fields).split()
        return super().options(fields) or ({"Yes": "Yes", "No": "No"} if is_binary else {})

    def kinds(self, fields: Fields) -> list[Hashable]:
        letters = tuple(super().options(fields))
        broad: list[Hashable] = [letters, bool(letters)]
        return [(stated, letters), *broad] if (stated := _stated_type(fields)) else broad

    def _choose(self, fields: Fields, examples: Sequence[Item], draw: Random) -> list[Item]:
        wanted = _type(fields)
        if wanted == _UNANSWERABLE:
            # Five unanswerable examples would give the answer away, and so would a fixed order.
            alike = [item for item in examples if _type(item.fields) == wanted]
            others = [item for item in examples if _type(item.fields) != wanted]
            chosen = _same_figure_first(fields, alike, _UNANSWERABLE_EXAMPLES, draw)
            chosen += _sample(others, _EXAMPLES - _UNANSWERABLE_EXAMPLES, draw)
            return _sample(chosen, _EXAMPLES, draw)
        alike = [item for item in examples if wanted and _type(item.fields) == wanted]
        if not alike:
            has_options = bool(fields.get("answer_options"))
            alike = [item for item in examples if bool(item.fields.get("answer_options")) == has_options]
        return _same_figure_first(fields, alike, _EXAMPLES, draw)

    def _example(self, item: Item) -> str:
        shown = {name: item.fields.get(name) for name in ("question", "answer_options")}
        return f"{self.question(shown)}\nAnswer: {self.gold_reply(item)}"


def _same_figure_first(fields: Fields, items: Sequence[Item], count: int, draw: Random) -> list[Item]:
    wanted = _figure_type(fields)
    chosen = _sample([item for item in items if _figure_type(item.fields) == wanted], count, draw)
    if len(chosen) < count:
        others = [item for item in items if _figure_type(item.fields) != wanted]
        chosen += _sample(others, count - len(chosen), draw)
    return chosen


def _sample(items: Sequence[Item], count: int, draw: Random) -> list[Item]:
    return draw.sample(items, min(count, len(items)))


def _type(fields: Fields) -> str:
    return text_of(fields.get("qa_pair_type")).lower()


def _stated_type(fields: Fields) -> str:
    """To call a question unanswerable is to answer it."""
    return "" if _type(fields) == _UNANSWERABLE else _type(fields)


def _figure_type(fields: Fields) -> str:
    return ",".join(list_of(fields.get("figure_type"))).lower()
