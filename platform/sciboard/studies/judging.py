"""Saving a judgment, and passing it on to the review queue or the pool of verdicts."""

from collections.abc import Mapping
from typing import Any

from django.db import transaction
from django.db.models import F
from django.utils import timezone

from sciboard.errors import Declined
from sciboard.review.proposals import propose, retract
from sciboard.studies.answer_verdicts import pass_to_pool
from sciboard.studies.assignment import barred_figures
from sciboard.studies.models import Assignment, Person

#: The keys of a judgment that dispute the gold.
_DISPUTES = ("gold_is_wrong", "answers", "added_answer", "fields")


@transaction.atomic
def judge(*, assignment: Assignment, person: Person, judgment: Mapping[str, Any], version: int) -> None:
    """`version` is the assignment's when its form was shown. An empty judgment takes the saved one back."""
    study = person.study
    if study.is_closed:
        raise Declined("This study is closed, so nothing was saved.")
    if not study.shows_gold and assignment.figure in barred_figures(person):
        raise Declined("Another study has since given you this figure’s gold, so you cannot answer it.")
    own = person.assignments.filter(pk=assignment.pk)
    unchanged = own.filter(version=version)
    earlier = unchanged.values_list("judgment", flat=True).first() if assignment.answer else None
    if not unchanged.update(
        judgment=judgment, judged_at=timezone.now() if judgment else None, version=F("version") + 1
    ):
        # A form that is sent twice is no conflict.
        if list(own.values_list("judgment", flat=True)) != [judgment]:
            raise Declined(
                "This item was changed in another tab. Save again to replace that with what is here."
            )
    elif assignment.answer:
        pass_to_pool(assignment.answer, person, earlier=earlier or {}, judgment=judgment)
    elif study.shows_gold:
        _pass_to_review(assignment, person, judgment)


def _pass_to_review(assignment: Assignment, person: Person, judgment: Mapping[str, Any]) -> None:
    study, source_key = person.study, f"study:{assignment.pk}"
    if not any(map(judgment.get, _DISPUTES)):
        retract(split=study.split, source_key=source_key)
        return
    propose(
        split=study.split,
        item_id=assignment.item_id,
        by=person.user,
        origin=study.get_kind_display(),
        source_key=source_key,
        comment=judgment["comment"],
        answers=judgment.get("answers") or None,
        added_answer=judgment.get("added_answer") or None,
        fields=judgment.get("fields") or None,
    )
