"""Assigning a study's items to its people, and taking unfinished ones back."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping

from django.db import transaction
from django.db.models import Q

from sciboard.accounts.models import User
from sciboard.competitions.changes import record_change
from sciboard.competitions.editing import lock
from sciboard.competitions.gold import current_version
from sciboard.errors import Declined
from sciboard.studies.choosing import planned_assignments, trial_items
from sciboard.studies.models import SHOWING_GOLD, Assignment, Kind, Person, Study


@transaction.atomic
def assign_items(*, study: Study, actor: User | None) -> int:
    """Choose the items if that is still to do, and assign those that nobody has. Returns how many."""
    lock(study.competition)
    if study.awaits_answers:
        raise Declined("The study’s answers have not been gathered yet.")
    if not study.assignments.exists():
        study.gold = current_version(study.split)
        study.save(update_fields=["gold"])
        Assignment.objects.bulk_create(planned_assignments(study), batch_size=500)
    assigned = distribute(study, study.active_people)
    record_change(study.competition, actor=actor, action=f"Assigned {assigned:,} items of the study {study}")
    return assigned


@transaction.atomic
def reassign(*, person: Person, to: Iterable[Person], actor: User | None) -> int:
    """Returns how many unfinished items moved. Those that none of the others may take stay."""
    lock(person.study.competition)
    moved = distribute(person.study, to, holder=person)
    action = f"Reassigned {moved:,} items of {person} in the study {person.study}"
    record_change(person.study.competition, actor=actor, action=action)
    return moved


def distribute(study: Study, people: Iterable[Person], holder: Person | None = None) -> int:
    """Give each figure's unfinished items to whoever has least to do, one figure type after another."""
    barred = {person: barred_figures(person) for person in people}
    held: set[tuple[object, ...]] = set(study.main_round.values_list("person", "item_id", "answer"))
    unfinished = study.main_round.filter(judged_at=None)
    load = Counter(unfinished.values_list("person", flat=True))
    moved = 0
    for bundle in _bundles(study, list(unfinished.filter(person=holder))):
        tasks = [(one.item_id, one.answer_id) for one in bundle]
        free = [
            person
            for person, figures in barred.items()
            if bundle[0].figure not in figures and held.isdisjoint((person.pk, *task) for task in tasks)
        ]
        if taker := min(free, key=lambda person: load[person.pk], default=None):
            moved += unfinished.filter(pk__in=[one.pk for one in bundle]).update(person=taker)
            held.update((taker.pk, *task) for task in tasks)
            load[taker.pk] += len(bundle)
    if study.trial_figures:
        _give_trial(study, barred)
    for person in barred:
        _note_figures_shown(person)
    return moved


def barred_figures(person: Person) -> set[str]:
    """Nobody answers a figure whose gold they were shown, or is shown one that they can still answer."""
    study = person.study
    places = Person.objects.filter(_same_human(person), study__split=study.split)
    if study.shows_gold:
        places = places.filter(study__kind=Kind.HUMAN, study__is_closed=False, is_removed=False)
    else:
        places = places.filter(study__kind__in=SHOWING_GOLD)
    held = Assignment.objects.filter(person__in=places).values_list("figure", flat=True)
    return set(held).union(*places.values_list("figures_shown", flat=True))


def _give_trial(study: Study, barred: Mapping[Person, set[str]]) -> None:
    """Everybody has a copy of their own, whenever they join."""
    trial = study.assignments.filter(is_trial=True)
    trial.filter(person=None).delete()
    held, items = set(trial.values_list("person", "item_id")), trial_items(study)
    lacking = (
        Assignment(study=study, person=person, item_id=item_id, figure=figure, reading=0, is_trial=True)
        for person, figures in barred.items()
        for item_id, figure in items
        if figure not in figures and (person.pk, item_id) not in held
    )
    Assignment.objects.bulk_create(lacking, batch_size=500)


def _note_figures_shown(person: Person) -> None:
    if person.user_id and person.study.shows_gold:
        person.refresh_from_db(fields=["figures_shown"])
        person.figures_shown = sorted(
            {*person.figures_shown, *person.assignments.values_list("figure", flat=True)}
        )
        person.save(update_fields=["figures_shown"])


def _same_human(person: Person) -> Q:
    """An open invitation is taken to reach its address. Accepting it checks again."""
    address = person.user.email if person.user else person.email
    return Q(user__email=address) | Q(user=None, email=address) if address else Q(pk=person.pk)


def _bundles(study: Study, assignments: list[Assignment]) -> list[list[Assignment]]:
    """Sorted by figure type, so that taking turns gives everybody a share of each."""
    benchmark = study.benchmark
    types = [one for one in benchmark.breakdowns if one.name == benchmark.figure_type_field]
    bundles = defaultdict(list)
    for one in assignments:
        bundles[one.figure, one.reading].append(one)
    return sorted(
        bundles.values(),
        key=lambda bundle: (
            [one.categories(study.items[bundle[0].item_id]) for one in types],
            bundle[0].figure,
        ),
    )
