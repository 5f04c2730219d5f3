"""Inviting people to a study, and removing them."""

from collections.abc import Sequence

from django.db import transaction
from django.db.models import Max, QuerySet

from sciboard.accounts.models import User
from sciboard.accounts.users import clean_address, confirmed_addresses
from sciboard.competitions.changes import record_change
from sciboard.competitions.editing import lock
from sciboard.errors import Declined, NotAllowed
from sciboard.studies.assignment import barred_figures, distribute
from sciboard.studies.models import Person, Study
from sciboard.studies.rules import is_barred_from_study

MOST_PEOPLE = 200


@transaction.atomic
def invite(*, study: Study, addresses: Sequence[str], links: int = 0, actor: User | None) -> list[Person]:
    """A place for each address, and `links` more for whoever is given their links."""
    lock(study.competition)
    present = {str(person) for person in study.people.filter(is_removed=False)}
    emails = [*dict.fromkeys(map(clean_address, addresses)), *[""] * links]
    if not emails:
        raise Declined("Give an address, or ask for a link.")
    if len(present) + len(emails) > MOST_PEOPLE:
        raise Declined(f"A study can have at most {MOST_PEOPLE} people.")
    if repeated := present.intersection(emails):
        raise Declined(f"{min(repeated)} has been invited to this study already.")
    for user in User.objects.filter(email__in=emails):
        _check_in_no_team(user, study)
    last = study.people.aggregate(last=Max("number"))["last"] or 0
    people = [
        study.people.create(number=number, email=email) for number, email in enumerate(emails, last + 1)
    ]
    action = f"Invited {', '.join(map(str, people))} to the study {study}"
    record_change(study.competition, actor=actor, action=action)
    return people


def open_invitations() -> QuerySet[Person]:
    return Person.objects.filter(has_joined=False, study__is_closed=False)


def invitations_for(user: User) -> QuerySet[Person]:
    """Only to confirmed addresses, as anybody can sign up with somebody else's."""
    return open_invitations().filter(email__in=confirmed_addresses(user))


@transaction.atomic
def accept(*, person: Person, user: User) -> None:
    study = person.study
    lock(study.competition)
    _check_in_no_team(user, study)
    if study.people.filter(user=user, is_removed=False).exists():
        raise Declined("You have already joined this study. This link is for somebody else.")
    if not (place := open_invitations().filter(pk=person.pk).first()):
        raise Declined("This invitation is no longer open. Ask the organizers for a new one.")
    if earlier := study.people.filter(user=user).first():
        place = _merged_into(earlier, place)
    Person.objects.filter(pk=place.pk).update(
        has_joined=True, is_removed=False, user=user, email="", key=person.key
    )
    if study.shows_gold:
        user.gold_viewings.create(split=study.split, was_hidden=study.shows_hidden_gold)
    place.refresh_from_db()
    # Only now is it known who took the place.
    place.assignments.filter(figure__in=barred_figures(place), judged_at=None).update(person=None)
    distribute(study, study.active_people)


@transaction.atomic
def remove_person(*, person: Person, actor: User | None) -> None:
    """Their judgments stay, and their unfinished items go to the others."""
    study = person.study
    lock(study.competition)
    record_change(study.competition, actor=actor, action=f"Removed {person} from the study {study}")
    person.assignments.filter(judged_at=None).update(person=None)
    study.people.filter(pk=person.pk).update(is_removed=True)
    study.people.filter(pk=person.pk, has_joined=False).delete()
    distribute(study, study.active_people)


def _merged_into(earlier: Person, place: Person) -> Person:
    """Whoever returns is one person, with their number and judgments, and gets no figure a second time."""
    held = earlier.assignments.filter(is_trial=False).values("figure")
    place.assignments.filter(is_trial=False).exclude(figure__in=held).update(person=earlier)
    place.delete()
    return earlier


def _check_in_no_team(user: User, study: Study) -> None:
    if is_barred_from_study(user, study):
        raise NotAllowed(f"{user} is in a team of this competition, and this study shows hidden gold.")
