"""The questions of a competition's fact sheet, and how organizers change them."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import asdict, dataclass, replace

from django.db import transaction

from sciboard.accounts.models import User
from sciboard.competitions.changes import record_change
from sciboard.competitions.editing import lock
from sciboard.competitions.models import Competition
from sciboard.errors import Declined
from sciboard.submissions.models import FactSheet
from sciboard.text import NAME_LENGTH, is_invisible, single_line

#: Before a question's key in uploads, addresses and exports.
FIELD_PREFIX = "fact."
KEY_LENGTH = 40
MOST_QUESTIONS = 20
MOST_CHOICES = 30
_KEY = re.compile(rf"[a-z][a-z0-9_]{{0,{KEY_LENGTH - 1}}}")


@dataclass(frozen=True)
class Question:
    key: str
    label: str
    #: Empty where the answer is free text.
    choices: Sequence[str] = ()
    is_required: bool = False
    is_on_board: bool = False

    def __str__(self) -> str:
        marks = ["/".join(self.choices), "required" * self.is_required, "on the board" * self.is_on_board]
        return ", ".join(filter(None, [self.label, *marks]))

    @property
    def field(self) -> str:
        return FIELD_PREFIX + self.key


DEFAULT_QUESTIONS = (
    Question("model", "Model", is_on_board=True),
    Question("parameters", "Parameters", is_on_board=True),
    Question("open_weights", "Open weights", ["yes", "no"], is_on_board=True),
    Question("extra_data", "Extra data"),
)


def questions_of(competition: Competition) -> Sequence[Question]:
    return questions_by_competition([competition])[competition.pk]


def questions_by_competition(competitions: Sequence[Competition]) -> dict[int, Sequence[Question]]:
    questions: dict[int, Sequence[Question]] = {one.pk: DEFAULT_QUESTIONS for one in competitions}
    for sheet in FactSheet.objects.filter(competition__in=competitions):
        questions[sheet.competition_id] = [Question(**stored) for stored in sheet.questions]
    return questions


@transaction.atomic
def set_questions(*, competition: Competition, questions: Iterable[Question], actor: User | None) -> None:
    """Runs keep their answers, which show again if a removed question's key comes back."""
    lock(competition)
    new: dict[str, Question] = {}
    for question in map(_cleaned, questions):
        if question.key in new:
            raise Declined(f"There is a question with the key “{question.key}” already.")
        new[question.key] = question
    if len(new) > MOST_QUESTIONS:
        raise Declined(f"A fact sheet has at most {MOST_QUESTIONS} questions.")
    old = {question.key: question for question in questions_of(competition)}
    FactSheet.objects.update_or_create(
        competition=competition, defaults={"questions": [asdict(one) for one in new.values()]}
    )
    changes = {
        key: (old.get(key), new.get(key)) for key in old | new if str(old.get(key)) != str(new.get(key))
    }
    record_change(competition, actor=actor, action="Changed the fact sheet", changes=changes)


@transaction.atomic
def save_question(*, competition: Competition, question: Question, is_new: bool, actor: User | None) -> None:
    lock(competition)
    questions = questions_of(competition)
    if is_new:
        questions = [*questions, question]
    else:
        questions = [question if one.key == question.key else one for one in questions]
    set_questions(competition=competition, questions=questions, actor=actor)


@transaction.atomic
def remove_question(*, competition: Competition, key: str, actor: User | None) -> None:
    lock(competition)
    others = [one for one in questions_of(competition) if one.key != key]
    set_questions(competition=competition, questions=others, actor=actor)


def _cleaned(question: Question) -> Question:
    if not _KEY.fullmatch(question.key):
        raise Declined(
            f"A key starts with a letter, and has up to {KEY_LENGTH} lower-case letters, digits and "
            "underscores, like training_data."
        )
    label = single_line(question.label)
    if is_invisible(label):
        raise Declined(f"The question “{question.key}” needs a label.")
    choices = [single_line(choice) for choice in question.choices if not is_invisible(choice)]
    if any(len(text) > NAME_LENGTH for text in (label, *choices)):
        raise Declined(f"Keep the label and each choice of “{question.key}” to {NAME_LENGTH} characters.")
    if len(choices) > MOST_CHOICES:
        raise Declined(f"“{label}” has {len(choices)} choices. Keep it to {MOST_CHOICES}.")
    if len(set(map(str.casefold, choices))) < len(choices):
        raise Declined(f"“{label}” has the same choice twice.")
    return replace(question, label=label, choices=choices)
