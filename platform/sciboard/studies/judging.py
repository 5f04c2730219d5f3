"""Saving a judgment, and passing it on to the review queue or the pool of verdicts."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from django.db import transaction
from django.db.models import F
from django.utils import timezone

from sciboard.errors import Declined
from sciboard.review.proposals import key_for, propose, retract
from sciboard.studies.answer_verdicts import pass_to_pool
from sciboard.studies.assignment import barred_figures
from sciboard.studies.models import Assignment, Person
from sciboard.studies.screens import figure_items
from sciboard.studies.validation import FIGURE, figure_labels, missing_ids, written_items

#: The keys of a judgment that dispute the gold.
_DISPUTES = ("gold_is_wrong", "answers", "added_answer", "fields", "rejected")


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
    elif study.shows_gold and not (assignment.is_trial or study.is_on_drafts):
        _pass_to_review(assignment, person, judgment)


@transaction.atomic
def judge_figure(*, person: Person, judgments: Sequence[tuple[Assignment, Mapping[str, Any], int]]) -> None:
    """All of a validation's screen or nothing. Each judgment comes with the version that its form showed."""
    for assignment, judgment, version in sorted(judgments, key=lambda one: one[0].pk):
        judge(assignment=assignment, person=person, judgment=judgment, version=version)
    first = judgments[0][0]
    if not (first.is_trial or person.study.is_on_drafts):
        _pass_rest_to_review(first, person)


def _pass_rest_to_review(assignment: Assignment, person: Person) -> None:
    """The questions that the person wrote, and what their word on the figure means for its other items."""
    study = person.study
    items = figure_items(study, assignment.item_id)
    own = person.assignments.filter(figure=assignment.figure, is_trial=False)
    ids = {item.id for item in items}
    saved = {one: judgment for one, judgment in own.values_list("item_id", "judgment") if one in ids}
    is_rejected = any(judgment.get("rejected") == FIGURE for judgment in saved.values())
    edits = {
        name: value
        for judgment in saved.values()
        for name, value in judgment.get("fields", {}).items()
        if name in figure_labels(study.benchmark)
    }
    said: dict[str, dict[str, Any]] = {one: {} for one in (*saved, *missing_ids(study, items).values())}
    for item in items:
        if item.id not in saved:
            said[item.id] = {"drops_item": True} if is_rejected else {"fields": edits} if edits else {}
    for added in written_items(replace(items[0], fields={**items[0].fields, **edits}), saved.values()):
        said[added.id] = {"adds_item": True, "answers": added.answers, "fields": added.fields}
    for item_id, words in said.items():
        source_key = key_for(f"study-person-{person.pk}", item_id)
        if words:
            origin = study.get_kind_display()
            propose(
                split=study.split,
                item_id=item_id,
                by=person.user,
                origin=origin,
                source_key=source_key,
                **words,
            )
        else:
            retract(split=study.split, source_key=source_key)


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
        drops_item="rejected" in judgment,
    )
