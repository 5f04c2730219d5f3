"""Only a phase that this site has seen hide has its reveal told: none from before an import or upgrade."""

from collections import defaultdict

from django.db import transaction

from sciboard.competitions.models import Phase
from sciboard.mail.marks import AWAITED_REVEAL, marked, put_mark, take_mark
from sciboard.mail.models import Topic
from sciboard.teams.notifying import for_all_teams, listed, notify_teams
from sciboard.text import isolated
from sciboard.web.addresses import site_url


def tell_reveals() -> None:
    # Read first: a mark that another sweeper takes meanwhile is then not put back.
    awaited = marked(AWAITED_REVEAL)
    by_competition = defaultdict(list)
    for phase in Phase.objects.all():
        is_awaited = str(phase.pk) in awaited
        awaited.discard(str(phase.pk))
        if phase.is_hiding and not is_awaited:
            put_mark(AWAITED_REVEAL, phase.pk)
        elif is_awaited and not phase.is_hiding:
            by_competition[phase.competition].append(phase)
    for removed in awaited:
        take_mark(AWAITED_REVEAL, removed)
    for competition, phases in by_competition.items():
        with transaction.atomic():
            if told := [one for one in phases if take_mark(AWAITED_REVEAL, one.pk) and _has_results(one)]:
                links = listed(f"{isolated(one)}: {site_url(one.get_absolute_url())}" for one in told)
                bodies = for_all_teams(
                    competition, f"The results are revealed. See the leaderboard:\n\n{links}"
                )
                notify_teams(Topic.RESULTS_REVEALED, competition, "The results are revealed", bodies)


def forget_past_reveals() -> None:
    """After a restore: the site that was copied has told those that came since the backup."""
    for phase in Phase.objects.all():
        if not phase.is_hiding:
            take_mark(AWAITED_REVEAL, phase.pk)


def _has_results(phase: Phase) -> bool:
    """Not one whose feedback was only changed while it was being set up."""
    return phase.is_revealed or phase.submissions.exclude(team=None).exists()
