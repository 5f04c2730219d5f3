"""The organizers' registration questions, and what teams and their members say of themselves."""

from collections.abc import Mapping

from django.db import transaction

from sciboard.accounts.models import User
from sciboard.competitions.changes import record_change
from sciboard.competitions.editing import assign, lock
from sciboard.errors import Declined
from sciboard.teams.models import Membership, Question, Team
from sciboard.text import single_line


@transaction.atomic
def save_question(*, question: Question, actor: User | None, **fields: object) -> None:
    """Add or change it. Answers stay as they were given, whatever becomes of its kind and choices."""
    lock(question.competition)
    is_new = question.pk is None
    if not is_new and not Question.objects.filter(pk=question.pk).exists():
        raise Declined("This question has been removed meanwhile.")
    changes = assign(question, fields, allowed={"text", "kind", "choices", "is_required", "position"})
    if question.kind == Question.Kind.CHOICE and len(question.options) < 2:
        raise Declined("A choice needs two options or more. Put one on each line.")
    if changes:
        question.save()
        action = f"{'Added' if is_new else 'Changed'} the registration question “{question}”"
        record_change(question.competition, actor=actor, action=action, changes=changes)


@transaction.atomic
def remove_question(*, question: Question, actor: User | None) -> None:
    lock(question.competition)
    record_change(question.competition, actor=actor, action=f"Removed the registration question “{question}”")
    question.delete()


def answers_of(team: Team) -> dict[Question, str]:
    """Every question. One without an answer has an empty text."""
    given = dict(team.answers.values_list("question", "text"))
    return {question: given.get(question.pk, "") for question in team.competition.questions.all()}


@transaction.atomic
def save_answers(*, team: Team, answers: Mapping[int, str], by: User) -> None:
    """By the key of their question. One that is left out or unchanged keeps its text and its author."""
    lock(team.competition)
    for question, old in answers_of(team).items():
        text = answers.get(question.pk, old)
        if question.is_required and not text:
            raise Declined(f"Answer the question “{question}”.")
        if text != old:
            team.answers.filter(question=question).delete()
            if text:
                team.answers.create(question=question, text=text, given_by=by)


def describe_member(*, team: Team, user: User, full_name: str, affiliation: str) -> None:
    own = Membership.objects.filter(team=team, user=user)
    own.update(full_name=single_line(full_name), affiliation=single_line(affiliation))
