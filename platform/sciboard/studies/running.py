"""Starting, changing and removing a study."""

from collections.abc import Sequence
from typing import Any

from django.db import transaction

from sciboard.accounts.models import User
from sciboard.competitions.changes import record_change
from sciboard.competitions.editing import lock, remove
from sciboard.competitions.models import Phase
from sciboard.errors import Declined
from sciboard.studies.assignment import assign_items
from sciboard.studies.error_analysis import DEFAULT_TYPES, NO_ERROR, label_weights
from sciboard.studies.jobs import queue_gathering
from sciboard.studies.models import Kind, Order, Study
from sciboard.studies.people import invite
from sciboard.submissions.references import delete_removed_run
from sciboard.text import clean_name


def create_study(
    *, phase: Phase | None = None, kind: str, title: str, actor: User | None, **settings: Any
) -> Study:
    """With no people and no items yet. `settings` are further fields, with `split` if it has no phase."""
    if phase:
        settings["split"] = phase.split
    elif kind != Kind.VALIDATION:
        raise Declined("This kind of study needs a phase.")
    competition = settings["split"].track.competition
    if kind == Kind.ERRORS:
        settings.setdefault("error_types", DEFAULT_TYPES)
    if kind == Kind.ANSWERS:
        settings.setdefault("order", Order.RANDOM)
    study = Study.objects.create(
        competition=competition, phase=phase, kind=kind, title=clean_name(title), **settings
    )
    record_change(competition, actor=actor, action=f"Added the study {study}")
    return study


@transaction.atomic
def start_study(*, addresses: Sequence[str], links: int = 0, actor: User | None, **settings: Any) -> Study:
    """Create a study, invite its people and assign its items. Answers are gathered and assigned by a job."""
    study = create_study(actor=actor, **settings)
    people = invite(study=study, addresses=addresses, links=links, actor=actor)
    if study.overlap_percent and len(people) < study.overlap_people:
        raise Declined(f"This overlap needs {study.overlap_people} people. Invite more, or set it to 0.")
    if study.awaits_answers:
        queue_gathering(study=study, actor=actor)
    else:
        assign_items(study=study, actor=actor)
    return study


@transaction.atomic
def update_study(
    *,
    study: Study,
    title: str,
    guidelines: str,
    error_types: Sequence[Sequence[str]] = (),
    actor: User | None,
) -> None:
    if lost := label_weights(study).keys() - {NO_ERROR, *(name for name, _ in error_types)}:
        raise Declined(f"The type “{min(lost)}” has been used, so it must stay under that name.")
    Study.objects.filter(pk=study.pk).update(
        title=clean_name(title), guidelines=guidelines, error_types=list(error_types)
    )
    record_change(study.competition, actor=actor, action=f"Changed the study {study}")


@transaction.atomic
def set_closed(*, study: Study, is_closed: bool, actor: User | None) -> None:
    Study.objects.filter(pk=study.pk).update(is_closed=is_closed)
    verb = "Closed" if is_closed else "Reopened"
    record_change(study.competition, actor=actor, action=f"{verb} the study {study}")


@transaction.atomic
def remove_study(*, study: Study, actor: User | None) -> None:
    lock(study.competition)
    if study.judged.exists():
        raise Declined("This study must stay: it holds judgments. Close it instead.")
    if study.shows_gold and study.people.filter(has_joined=True).exists():
        raise Declined("This study must stay: it records who was shown gold. Close it instead.")
    record_change(study.competition, actor=actor, action=f"Removed the study {study}")
    remove(study)
    if study.run:
        delete_removed_run(study.run)
