from datetime import timedelta

import pytest
from django.utils import timezone

from sciboard.competitions.models import Phase
from sciboard.errors import Declined, NotAllowed
from sciboard.jobs import leases
from sciboard.jobs.attempts import Attempt, Interrupted
from sciboard.submissions.evaluating import evaluate, store
from sciboard.submissions.models import Score
from sciboard.submissions.quota import quota_of
from sciboard.submissions.runs import clean_details, pick_primary, withdraw
from sciboard.submissions.status import status_of
from scoring import GradingContext
from tests.support.builders import (
    board_rows,
    fresh,
    make_organizer,
    make_phase,
    make_team,
    member_of,
    send,
    work,
)

pytestmark = pytest.mark.django_db
HOUR = timedelta(hours=1)


def counted(phase):
    return [row["metrics"]["accuracy"] for row in board_rows(phase) if row["rank"]]


def test_the_board_falls_back_and_a_scored_run_is_not_refunded():
    phase = make_phase(total_quota=3)
    team = make_team(phase, "Alpha")
    send(phase, team, 4)
    best = send(phase, team, 9)
    work()
    assert counted(phase) == [0.9]
    withdraw(submission=best, actor=member_of(team))
    assert counted(phase) == [0.4]
    assert status_of(best) == "withdrawn"
    assert quota_of(team, phase, timezone.now()).remaining == 1


def test_a_run_withdrawn_while_it_is_scored_is_refunded_and_gets_no_score():
    phase = make_phase(total_quota=1)
    team = make_team(phase, "Alpha")
    run = send(phase, team, 9)
    job = leases.claim("quick")
    evaluation = job.evaluation
    result = evaluate(evaluation, GradingContext())
    withdraw(submission=run, actor=member_of(team))
    with pytest.raises(Interrupted):
        store(Attempt(job), evaluation, *result)
    assert not Score.objects.exists()
    assert quota_of(team, phase, timezone.now()).remaining == 1


def test_the_team_picks_its_primary_run():
    phase = make_phase(selection="primary")
    team = make_team(phase, "Alpha")
    first, second, _ = (send(phase, team, right) for right in (2, 5, 7))
    work()
    assert counted(phase) == [0.7]
    pick_primary(submission=second, actor=member_of(team))
    pick_primary(submission=first, actor=member_of(team))
    assert counted(phase) == [0.2]
    withdraw(submission=first, actor=member_of(team))
    assert counted(phase) == [0.7]
    with pytest.raises(Declined, match="withdrawn run"):
        pick_primary(submission=first, actor=member_of(team))


@pytest.mark.parametrize("change", [withdraw, pick_primary])
@pytest.mark.parametrize(("passed", "reason"), [("closes_at", "deadline"), ("reveal_at", "revealed")])
def test_no_run_is_chosen_with_hindsight(change, passed, reason):
    phase = make_phase(selection="primary", feedback="blind")
    team = make_team(phase, "Alpha")
    run = send(phase, team, 5)
    Phase.objects.update(**{passed: timezone.now() - HOUR})
    with pytest.raises(NotAllowed, match=reason):
        change(submission=fresh(run), actor=member_of(team))


def test_only_its_team_withdraws_a_run():
    phase = make_phase()
    run = send(phase, make_team(phase, "Alpha"), 5)
    for other in (member_of(make_team(phase, "Beta")), make_organizer(phase)):
        with pytest.raises(NotAllowed):
            withdraw(submission=run, actor=other)


def test_details_are_tidied():
    assert clean_details(" Big\tmodel ", "One\x00\r\ntwo ", " https://example.org/a?b=c ") == {
        "name": "Big model",
        "description": "One\ntwo",
        "link": "https://example.org/a?b=c",
    }


@pytest.mark.parametrize(
    "details",
    [
        {"link": "javascript:alert(1)"},
        {"link": "ftp://example.org/a"},
        {"link": "https://example.org/\x00"},
        {"link": "https://example.org/" + "a" * 500},
        {"name": "n" * 81},
        {"description": "d" * 2001},
    ],
)
def test_bad_details_are_declined(details):
    with pytest.raises(Declined, match=next(iter(details))):
        clean_details(**details)
