"""A phase's settings: what they may be, and changing them."""

from collections.abc import Mapping
from datetime import datetime, timedelta
from functools import cache
from zoneinfo import available_timezones

from django.db import transaction
from django.utils import timezone

from sciboard.accounts.models import User
from sciboard.competitions.changes import record_change
from sciboard.competitions.editing import Changes, assign, lock, remove
from sciboard.competitions.endpoints import endpoint_named
from sciboard.competitions.exposure import check_phase_exposure, hidden_alongside
from sciboard.competitions.gold import current_gold
from sciboard.competitions.models import Phase
from sciboard.competitions.overall import check_overall_board_with
from sciboard.competitions.ranking_metric import (
    check_ranking_metric,
    evaluations_lacking_mean,
    spelled_as_stored,
)
from sciboard.errors import Declined
from sciboard.mail.marks import AWAITED_REVEAL, put_mark
from sciboard.text import single_line
from scoring.datasets.drafted import status_of
from scoring.drafting.records import Status
from scoring.prompts.extraction import takes_extractions

ANYWHERE_ON_EARTH = "Etc/GMT+12"
TIME_FIELDS = ("opens_at", "closes_at", "reveal_at")
_SETTINGS = frozenset(field.name for field in Phase._meta.fields) - {"id", "competition", "split", "slug"}
_YEARS = range(1970, 2200)
#: No zone is this far from UTC, and PostgreSQL refuses such an offset.
_IMPOSSIBLE_OFFSET = timedelta(hours=16)


@cache
def time_zones() -> frozenset[str]:
    return frozenset(available_timezones() - {"localtime", "Factory"})


def check_time(name: str, when: object) -> None:
    if when is not None and not (isinstance(when, datetime) and _has_real_zone(when) and when.year in _YEARS):
        raise Declined(f"{name} must be a time with its zone, between {_YEARS[0]} and {_YEARS[-1]}: {when}.")


def assign_settings(phase: Phase, fields: Mapping[str, object]) -> Changes:
    """Set and check all that can be judged from the phase alone, without saving."""
    for name in TIME_FIELDS:
        check_time(name, fields.get(name))
    if isinstance(title := fields.get("title"), str):
        fields = {**fields, "title": single_line(title)}
    if isinstance(metric := fields.get("ranking_metric"), str):
        fields = {**fields, "ranking_metric": spelled_as_stored(phase, metric)}
    changes = assign(phase, fields, allowed=_SETTINGS)
    if phase.time_zone not in time_zones():
        raise Declined(
            f"There is no time zone {phase.time_zone!r}. "
            f"Use a name such as Europe/Berlin, or {ANYWHERE_ON_EARTH} for Anywhere on Earth."
        )
    if phase.opens_at and phase.closes_at and phase.closes_at <= phase.opens_at:
        raise Declined(f"“{phase}” must open before it closes.")
    # Only a new choice, so that a phase whose endpoint has gone can still be closed.
    if "extraction_endpoint" in changes and phase.extraction_endpoint:
        _check_extraction(phase)
    _check_against_benchmark(phase)
    _check_against_split(phase)
    return changes


@transaction.atomic
def update_phase(*, phase: Phase, actor: User | None, together: bool = False, **fields: object) -> None:
    """With `together`, a new time of reveal also goes to the phases that are hidden alongside it."""
    lock(phase.competition)
    phase = Phase.objects.get(pk=phase.pk)
    others = hidden_alongside(phase) if together and "reveal_at" in fields else []
    changed = [_save(phase, fields, actor)]
    changed += [_save(other, {"reveal_at": phase.reveal_at}, actor) for other in others]
    for one in filter(None, changed):
        check_phase_exposure(one)
    # Only then, so that a phase which release 0.1.0 let rank by an undefined metric can still be closed.
    if fields.keys() & {"ranking_metric", "public_percent", "is_archived"}:
        check_ranking_metric(phase)


def close_phase(*, phase: Phase, actor: User | None) -> None:
    if phase.state != "open":
        raise Declined(f"“{phase}” is not open.")
    update_phase(phase=phase, actor=actor, closes_at=_this_second())


def reveal_phase(*, phase: Phase, actor: User | None, together: bool = False) -> None:
    if not phase.is_hiding:
        raise Declined(f"“{phase}” hides nothing: its leaderboard is public already.")
    update_phase(phase=phase, actor=actor, together=together, reveal_at=_this_second())


@transaction.atomic
def remove_phase(*, phase: Phase, actor: User | None) -> None:
    lock(phase.competition)
    if phase.submissions.exists():
        raise Declined(f"“{phase}” must stay: it has submissions or scored rows. You can close it instead.")
    if phase.overall_boards.exists():
        raise Declined(f"“{phase}” counts on the overall board. Take it off that first.")
    record_change(phase.competition, actor=actor, action=f"Removed the phase {phase}")
    remove(phase)


def _save(phase: Phase, fields: Mapping[str, object], actor: User | None) -> Phase | None:
    """The phase, if anything changed."""
    was_hiding = phase.is_hiding
    changes = assign_settings(phase, fields)
    if not changes:
        return None
    if "public_percent" in changes and phase.submissions.exists():
        raise Declined(f"The public part of “{phase}” cannot change, because files have been scored on it.")
    if "is_archived" in changes and phase.submissions.exclude(team=None).exists():
        raise Declined(f"“{phase}” has submissions, so it cannot be an archived board. Close it instead.")
    if "ranking_metric" in changes:
        check_overall_board_with(phase)
        if evaluations_lacking_mean(phase):
            raise Declined(
                f"The runs of “{phase}” lack {phase.ranking_label}. Choose it in the phase’s settings."
            )
    phase.save(update_fields=changes)
    if was_hiding or phase.is_hiding:
        # The sweeper marks it too, but may not get to see it hide.
        put_mark(AWAITED_REVEAL, phase.pk)
    verb = "Revealed" if was_hiding and not phase.is_hiding else "Changed"
    record_change(phase.competition, actor=actor, action=f"{verb} the phase {phase}", changes=changes)
    return phase


def _check_extraction(phase: Phase) -> None:
    if not takes_extractions(phase.benchmark):
        raise Declined(f"{phase.benchmark.title} is not scored on a model's extractions.")
    endpoint_named(phase.extraction_endpoint)


def _check_against_benchmark(phase: Phase) -> None:
    spelled_as_stored(phase, phase.ranking_metric)
    breakdowns = [breakdown.name for breakdown in phase.benchmark.breakdowns]
    shown = phase.shown_breakdowns
    if not isinstance(shown, list) or any(name not in breakdowns for name in shown):
        raise Declined(f"The shown breakdowns must be a list out of: {', '.join(breakdowns) or 'none'}.")


def _check_against_split(phase: Phase) -> None:
    if phase.split.gold is None and not phase.is_archived:
        raise Declined(f"The split {phase.split} has no gold, so it can only carry an archived board.")
    if phase.pk is None and phase.split.gold and (blank := _unwritten_questions(phase)):
        raise Declined(
            f"The split {phase.split} has questions that nobody has written: {blank:,}. "
            "Have people validate it, or split it into parts, which leaves them out."
        )
    if phase.public_percent and len(set(phase.benchmark.units(current_gold(phase.split)))) < 2:
        raise Declined(f"The items of {phase.split} all belong together, so no part of it can be private.")


def _unwritten_questions(phase: Phase) -> int:
    items = current_gold(phase.split).items
    return sum(status_of(phase.benchmark, item) == Status.UNWRITTEN for item in items)


def _has_real_zone(when: datetime) -> bool:
    offset = when.utcoffset()
    return offset is not None and abs(offset) < _IMPOSSIBLE_OFFSET


def _this_second() -> datetime:
    """The phase form shows no fractions, and must give back the time that it was given."""
    return timezone.now().replace(microsecond=0)
