"""SciVQA, by the method of the organizers' baseline (Borisova, Rauscher and Rehm 2025, section 4)."""

import re
from collections.abc import Hashable
from functools import cached_property
from random import Random

from scoring.benchmarks.scivqa import SciVQA
from scoring.data import Item
from scoring.prompts.general import Fields, Prompt, Prompter
from scoring.prompts.replies import chosen_options, stated_answer
from scoring.prompts.scivqa_examples import UNANSWERABLE, ExamplePool, Traits

_ROLE = (
    "You are a scientist who is expert at reading the figures of research papers. "
    "Answer the question from the figure and its caption alone."
)
_LETTERS = "Reply with the letter of the right option. If several are right, list their letters, as in A,C."
_YES_OR_NO = "Reply Yes or No, or True or False where the question asks for that."
_BRIEF = "Reply with the value or phrase alone, written as in the figure, and with numbers in digits."
_OPEN = f"{_BRIEF} To a yes-or-no question, reply Yes or No."
_IF_UNANSWERABLE = f"If the figure and caption do not hold the answer, reply exactly: {SciVQA.unanswerable}"
_VISUAL = "The question refers to how things look in the figure: their colour, shape, size or position."
_GIVES_UP = re.compile(
    r"\b(?:(?:not |im)possible to|unable to|can(?:not|'t)(?: be)?) (?:answer|determine)|^unanswerable", re.I
)
_VERDICT = re.compile(r"(yes|no|true|false)(?:$|[,.;:!*\n])", re.IGNORECASE)


class SciVQAPrompter(Prompter):
    version = "scivqa-1"
    takes_examples = True

    def prompt(self, fields: Fields, draw: Random) -> Prompt:
        shown = [self._example(item) for item in self._pool.choose(fields, draw)]
        heading = ["These examples are about other figures, which you are not shown."] if shown else []
        return Prompt(self.text(fields), system="\n\n".join([_ROLE, *heading, *shown]))

    def question(self, fields: Fields) -> str:
        facts = {"Figure type": Traits.of(fields).figure_type, "Question type": _stated_type(fields)}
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
            return f"{form} {_IF_UNANSWERABLE}"
        return f"{_VISUAL} {form}" if "visual" in words else form

    def shape(self, reply: str, fields: Fields) -> str:
        answer = stated_answer(reply)
        options = super().options(fields)
        are_run_together = len(set(answer)) == len(answer) and set(answer) <= options.keys()
        if letters := sorted(answer) if are_run_together else chosen_options(answer, options):
            return ",".join(letters)
        if _GIVES_UP.search(answer):
            return SciVQA.unanswerable
        verdict = _VERDICT.match(answer)
        return verdict[1].capitalize() if verdict else answer

    def options(self, fields: Fields) -> dict[str, str]:
        is_binary = "binary" in _stated_type(fields).split()
        return super().options(fields) or ({"Yes": "Yes", "No": "No"} if is_binary else {})

    def kinds(self, fields: Fields) -> list[Hashable]:
        letters = tuple(super().options(fields))
        broad: list[Hashable] = [letters, bool(letters)]
        return [(stated, letters), *broad] if (stated := _stated_type(fields)) else broad

    @cached_property
    def _pool(self) -> ExamplePool:
        return ExamplePool(self.examples)

    def _example(self, item: Item) -> str:
        shown = {name: item.fields.get(name) for name in ("question", "answer_options")}
        return f"{self.question(shown)}\nAnswer: {self.gold_reply(item)}"


def _stated_type(fields: Fields) -> str:
    """The question type, unless it is `unanswerable`, which would reveal the answer."""
    question_type = Traits.of(fields).question_type
    return "" if question_type == UNANSWERABLE else question_type
