"""Asking a model which short answer a long response gives, as MathVista's authors do."""

from scoring.answers.visible import ends_of, without_thoughts
from scoring.benchmark import Benchmark
from scoring.benchmarks.mathvista.authors import MathVista
from scoring.benchmarks.mathvista.dataset import Question
from scoring.data import Item
from scoring.prompts.general import Fields, Prompt
from scoring.prompts.quoting import quoted
from scoring.prompts.replies import stated_answer
from scoring.reading.values import as_text

#: Change it whenever the same response would get another prompt.
EXTRACTION_VERSION = "extraction-1"

_NO_ANSWER = "NO ANSWER"
#: Answers open or close a response, so only this much of each end is sent.
_END_LENGTH = 6000
_LONGEST_EXTRACTION = 1000
_TASK = (
    "Somebody has responded to a question. Report the final answer that the response commits to. "
    "Do not solve the question yourself, and do not repair a mistake."
)
_FORMS = {
    "integer": "the number, in digits and without a unit",
    "float": "the number, in decimal digits and without a unit",
    "list": "the list, in square brackets, with a comma and a space between its members",
}


def takes_extractions(benchmark: Benchmark) -> bool:
    """Whether its grader reads a `Predictions.extraction`."""
    return isinstance(benchmark, MathVista)


def extraction_prompt(fields: Fields, response: str) -> Prompt:
    """From the item's fields alone: not even the form of its gold has a part in it."""
    question = Question.of(Item("", (), fields))
    parts = {
        "question": question.text + (f" (Unit: {question.unit})" if question.unit else ""),
        "options": "\n".join(f"{letter}: {text}" for letter, text in question.by_letter.items()),
        "response": ends_of(response, _END_LENGTH),
    }
    form = _FORMS.get(question.answer_type, "that answer, as briefly as you can")
    if question.choices:
        form = "the capital letter of the option that the response picks"
    rule = (
        f"Reply with nothing but {form}. If the response refuses or settles on nothing, reply {_NO_ANSWER}."
    )
    return Prompt(f"{_TASK}\n\n{quoted(parts)}\n\n{rule}")


def read_extraction(reply: str) -> str:
    """Empty where the model found no answer."""
    spoken = without_thoughts(reply)
    answer = as_text(stated_answer(spoken))[:_LONGEST_EXTRACTION]
    return "" if answer.upper() == _NO_ANSWER or spoken.strip(" \n*").startswith(_NO_ANSWER) else answer
