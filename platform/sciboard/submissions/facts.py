"""A run's answers to the fact sheet."""

from collections.abc import Mapping, Sequence
from typing import Any

from sciboard.errors import Declined
from sciboard.submissions.fact_questions import FIELD_PREFIX, KEY_LENGTH, Question
from sciboard.text import is_invisible, single_line

FACT_LENGTH = 200

#: Answers by their questions' keys.
Facts = Mapping[str, str]


class FactRefused(Declined):
    http_status = 422


def facts_in(fields: Mapping[str, Any]) -> dict[str, str]:
    """The fields `fact.KEY` of a form or an address, by key."""
    return {name.removeprefix(FIELD_PREFIX): fields[name] for name in fields if name.startswith(FIELD_PREFIX)}


def asked_facts(questions: Sequence[Question], facts: Facts) -> dict[str, str]:
    """Without the answers to questions that have been removed."""
    return {question.key: facts[question.key] for question in questions if question.key in facts}


def labelled_facts(questions: Sequence[Question], facts: Facts) -> list[tuple[str, str]]:
    return [(question.label, facts[question.key]) for question in questions if question.key in facts]


def updated_facts(questions: Sequence[Question], stored: Facts, given: Facts) -> dict[str, str]:
    """As they are stored. An empty answer removes one, and an unchanged one outlasts a change of choices."""
    facts = dict(stored)
    for key, text in given.items():
        question = question_with(questions, key)
        if text != stored.get(key):
            facts[key] = _clean_answer(question, text)
    return {key: answer for key, answer in facts.items() if answer}


def check_required(questions: Sequence[Question], facts: Facts) -> None:
    if missing := [_named(one) for one in questions if one.is_required and one.key not in facts]:
        raise FactRefused(f"The fact sheet needs an answer to {', '.join(missing)}.")


def question_with(questions: Sequence[Question], key: str) -> Question:
    for question in questions:
        if question.key == key:
            return question
    known = ", ".join(question.field for question in questions) or "none"
    unknown = FIELD_PREFIX + single_line(key[: KEY_LENGTH + 1])
    raise FactRefused(f"The fact sheet has no question {unknown}. It has: {known}.")


def _clean_answer(question: Question, text: str) -> str:
    if len(text) > FACT_LENGTH:
        raise FactRefused(f"{_named(question)} has {len(text):,} characters. Keep it to {FACT_LENGTH}.")
    answer = "" if is_invisible(text) else single_line(text)
    if not (answer and question.choices):
        return answer
    for choice in question.choices:
        if choice.casefold() == answer.casefold():
            return choice
    raise FactRefused(f"{_named(question)} cannot be “{answer}”. Give one of: {', '.join(question.choices)}.")


def _named(question: Question) -> str:
    return f"“{question.label}” ({question.field})"
