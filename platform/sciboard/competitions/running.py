"""A competition's own settings, and who organizes it."""

import re
from collections.abc import Set

from django.db import transaction

from sciboard.accounts.models import User
from sciboard.competitions.changes import record_change
from sciboard.competitions.editing import assign, lock, remove
from sciboard.competitions.models import Competition, Split
from sciboard.competitions.pictures import picture_files
from sciboard.competitions.rules import competition_scope
from sciboard.competitions.splits import stored_files
from sciboard.errors import Declined
from sciboard.jobs.models import Job
from sciboard.jobs.queueing import delete_jobs

IDENTITY = ("venue", "committee", "contact", "forum_url", "bibtex", "accent")
_SETTINGS = {
    *IDENTITY,
    "title",
    "summary",
    "description",
    "terms",
    "visibility",
    "registration",
    "allow_list",
    "is_sample",
}
_ADDRESS_OR_DOMAIN = re.compile(r"([^@]*@|\*?\.)?[\w-]+(\.[\w-]+)+")


@transaction.atomic
def update_competition(*, competition: Competition, actor: User | None, **fields: object) -> None:
    lock(competition)
    competition = Competition.objects.get(pk=competition.pk)
    if not (changes := assign(competition, fields, allowed=_SETTINGS)):
        return
    if "visibility" in changes and not competition.is_draft and not competition.phases.exists():
        raise Declined("Add a phase before you publish: without one, teams have nothing to enter.")
    if changes.keys() & {"registration", "allow_list"}:
        _check_allow_list(competition)
    competition.save(update_fields=changes)
    record_change(competition, actor=actor, action="Changed the competition", changes=changes)


@transaction.atomic
def remove_draft(*, competition: Competition) -> None:
    lock(competition)
    if not competition.is_draft:
        raise Declined("Only a draft can be removed.")
    if competition.phases.filter(submissions__isnull=False).exists():
        raise Declined("This draft must stay: it has submissions or scored rows.")
    delete_jobs(Job.objects.filter(scope=competition_scope(competition.pk)))
    splits = Split.objects.filter(track__competition=competition)
    files = [name for split in splits for name in stored_files(split)]
    files += competition.attachments.values_list("file", flat=True)
    remove(competition, files=files + picture_files(competition))


@transaction.atomic
def add_organizer(*, competition: Competition, email: str, actor: User | None) -> None:
    lock(competition)
    user = User.objects.filter(email=email.strip().lower(), is_active=True).first()
    if user is None:
        raise Declined(f"No account has the address {email}. Ask them to sign up, then add them here.")
    if competition.organizers.contains(user):
        raise Declined(f"{user} is an organizer already.")
    check_may_organize(user, competition)
    competition.organizers.add(user)
    record_change(competition, actor=actor, action=f"Added the organizer {user}")


@transaction.atomic
def remove_organizer(*, competition: Competition, user: User, actor: User | None) -> None:
    lock(competition)
    if not competition.organizers.filter(is_active=True).exclude(pk=user.pk).exists():
        raise Declined("A competition needs an organizer. Add another one first.")
    competition.organizers.remove(user)
    record_change(competition, actor=actor, action=f"Removed the organizer {user}")


@transaction.atomic
def set_organizers(*, competition: Competition, users: Set[User], actor: User | None) -> None:
    present = set(competition.organizers.all())
    for user in users - present:
        add_organizer(competition=competition, email=user.email, actor=actor)
    for user in present - users:
        remove_organizer(competition=competition, user=user, actor=actor)


def check_may_organize(user: User, competition: Competition) -> None:
    team = competition.teams.filter(memberships__user=user).exclude(status="disqualified").first()
    if team and Split.objects.filter(track__competition=competition, gold_is_public=False).exists():
        raise Declined(
            f"{user} is in the team “{team}”, and would see the hidden gold of “{competition}”. "
            "They have to leave the team first, or you can disqualify it."
        )


def _check_allow_list(competition: Competition) -> None:
    entries = re.findall(r"[^\s,;<>]+", competition.allow_list)
    for entry in entries:
        if not _ADDRESS_OR_DOMAIN.fullmatch(entry):
            raise Declined(f"{entry!r} is neither an address nor a domain. Put one on each line.")
    if competition.registration == Competition.Registration.ALLOW_LIST and not entries:
        raise Declined("The allow-list is empty, so nobody could register. Add an address or a domain.")
