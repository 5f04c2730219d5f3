"""The prompt that any benchmark gets from its `view`, and that the others refine."""

from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass
from random import Random
from typing import Any

from scoring.benchmark import Benchmark
from scoring.data import Item
from scoring.prompts.replies import chosen_options, stated_answer

Fields = Mapping[str, Any]


@dataclass(frozen=True)
class Prompt:
    """The item's images go with `text`, in the order of the benchmark's image fields."""

    text: str
    system: str = ""


class Prompter:
    #: Change it whenever the same item would get another prompt.
    version = "general-1"
    takes_examples = False
    question_label = "Question"

    def __init__(self, benchmark: Benchmark, examples: Sequence[Item] = ()) -> None:
        self.benchmark = benchmark
        #: Answered items of another split, to choose from.
        self.examples = examples

    @property
    def prediction_field(self) -> str:
        return self.benchmark.prediction_field

    def prompt(self, fields: Fields, draw: Random) -> Prompt:
        return Prompt(self.text(fields))

    def text(self, fields: Fields) -> str:
        return f"{self.question(fields)}\n\n{self.answer_form(fields)}"

    def question(self, fields: Fields) -> str:
        view = self.benchmark.view(fields)
        parts = {"Caption": view.caption, "Context": view.context, self.question_label: view.question}
        lines = [f"{label}: {text}" for label, text in parts.items() if text]
        if view.options:
            lines += ["Options:", *(f"{key}: {text}" for key, text in view.options)]
        return "\n".join(lines)

    def answer_form(self, fields: Fields) -> str:
        if shape := self.benchmark.answer_shape:
            return f"Reply with the answer alone. {shape.hint}"
        if options := self.options(fields):
            key = "letter" if all(len(one) == 1 and one.isalpha() for one in options) else "label"
            return f"Reply with the {key} of the right option alone ({', '.join(options)})."
        return "Reply with the answer alone, as briefly as you can."

    def shape(self, reply: str, fields: Fields) -> str:
        """The prediction in a reply. One that fits no option is kept, for the grader to call it wrong."""
        if self.benchmark.reads == "responses":
            return reply
        answer = stated_answer(reply)
        if self.benchmark.answer_shape:
            # Blank if it has another shape, or the whole file would be refused.
            return self.benchmark.as_prediction(answer)
        return ",".join(chosen_options(answer, self.options(fields))) or answer

    def options(self, fields: Fields) -> dict[str, str]:
        """The text of each option, by the answer that picks it."""
        return dict(self.benchmark.view(fields).options)

    def kinds(self, fields: Fields) -> list[Hashable]:
        """The groups of similar questions that an item belongs to, the narrowest first."""
        options = tuple(self.options(fields))
        return [options, bool(options)]

    def gold_reply(self, item: Item) -> str:
        """The item's gold, as a model would be asked to give it."""
        answer = item.answers[0].strip()
        return self.benchmark.as_prediction(answer) if self.benchmark.answer_shape else answer

    def guess(self, answer: str, fields: Fields) -> str:
        """The prediction that gives this option or short answer."""
        return answer
