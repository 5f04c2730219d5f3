"""MathVista: zero-shot and step by step. Its graders find the answer in the whole response."""

from collections.abc import Hashable

from scoring.benchmarks.mathvista.dataset import Question
from scoring.data import Item
from scoring.prompts.general import Fields, Prompter

_FORMS = {"integer": "The answer is an integer. ", "list": "The answer is a list, written as [1, 2]. "}


class MathVistaPrompter(Prompter):
    version = "mathvista-1"

    @property
    def prediction_field(self) -> str:
        return "response"

    def answer_form(self, fields: Fields) -> str:
        if options := self.options(fields):
            letters = ", ".join(options)
            return f"Reason step by step. End with the line ANSWER: X, where X is one of {letters}."
        question = _question(fields)
        form = _FORMS.get(question.answer_type, "")
        if question.answer_type == "float" and question.precision:
            places = "1 decimal place" if question.precision == 1 else f"{question.precision} decimal places"
            form = f"Round the answer to {places}. "
        return form + r"Reason step by step, then put the final answer in \boxed{}, without units."

    def shape(self, reply: str, fields: Fields) -> str:
        return reply

    def options(self, fields: Fields) -> dict[str, str]:
        return _question(fields).by_letter

    def kinds(self, fields: Fields) -> list[Hashable]:
        question = _question(fields)
        if question.choices:
            return super().kinds(fields)
        return [(question.answer_type, question.precision), question.answer_type, *super().kinds(fields)]

    def gold_reply(self, item: Item) -> str:
        answer = super().gold_reply(item)
        return next(
            (key for key, text in self.options(item.fields).items() if text.strip() == answer), answer
        )

    def guess(self, answer: str, fields: Fields) -> str:
        return f"ANSWER: {answer}" if self.options(fields) else rf"\boxed{{{answer}}}"


def _question(fields: Fields) -> Question:
    return Question.of(Item("", (), fields))
