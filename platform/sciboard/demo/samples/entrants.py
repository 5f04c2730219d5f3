"""Simulated answers of a chosen quality."""

from collections.abc import Mapping
from random import Random

from sciboard.demo.samples.questions import LETTERS, UNANSWERABLE, Question


def simulated_answers(questions: Mapping[str, Question], accuracy: float, random: Random) -> dict[str, str]:
    """Right on that share of the questions. As with real teams, some questions trip up nearly everyone."""
    luck = {item_id: Random(item_id).random() + random.random() for item_id in questions}
    right = set(sorted(questions, key=luck.__getitem__)[: round(accuracy * len(questions))])
    return {
        item_id: question.answer if item_id in right else random.choice(question.mistakes)
        for item_id, question in questions.items()
    }


def in_sentences(questions: Mapping[str, Question], answers: Mapping[str, str]) -> dict[str, str]:
    """The same answers, as a chat model words them."""
    return {item_id: _in_a_sentence(questions[item_id], answer) for item_id, answer in answers.items()}


def _in_a_sentence(question: Question, answer: str) -> str:
    if question.options:
        return f"The correct option is {answer}: {question.options[LETTERS.index(answer)]}."
    if answer in ("Yes", "No"):
        return f"{answer}, as the values in the figure show."
    if answer == UNANSWERABLE:
        return "This cannot be determined from the figure."
    return f"Reading the figure, the value is {answer}." if answer.isdigit() else answer
