"""Simulated answers of a chosen quality."""

from collections.abc import Mapping
from random import Random

from sciboard.demo.samples.questions import Question


def simulated_answers(questions: Mapping[str, Question], accuracy: float, random: Random) -> dict[str, str]:
    """Right on that share of the questions. As with real teams, some questions trip up nearly everyone."""
    luck = {item_id: Random(item_id).random() + random.random() for item_id in questions}
    right = set(sorted(questions, key=luck.__getitem__)[: round(accuracy * len(questions))])
    return {
        item_id: question.answer if item_id in right else random.choice(question.mistakes)
        for item_id, question in questions.items()
    }
