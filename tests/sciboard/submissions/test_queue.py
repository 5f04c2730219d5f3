import signal
from contextlib import suppress
from datetime import timedelta

import numpy as np
import pytest
from django.utils import timezone

from sciboard.jobs import leases, tasks
from sciboard.jobs.attempts import Attempt, Interrupted
from sciboard.jobs.models import Job, Worker
from sciboard.jobs.queueing import wait_of
from sciboard.jobs.runner import Runner
from sciboard.submissions.evaluating import evaluate, store
from sciboard.submissions.models import Evaluation, Score
from sciboard.submissions.scheduling import reconcile
from sciboard.submissions.status import status_of
from scoring import GradingContext, ItemScores
from tests.support.builders import (
    board_rows,
    client_of,
    fresh,
    make_phase,
    make_team,
    member_of,
    ranks,
    send,
    work,
)

pytestmark = pytest.mark.django_db


@pytest.fixture
def phase():
    return make_phase()


def expire_leases():
    Job.objects.update(lease_until=timezone.now() - timedelta(seconds=1))
    return leases.reclaim_expired()


def finish(job):
    """Whether its result was stored."""
    with suppress(Interrupted):
        store(Attempt(job), job.evaluation, *evaluate(job.evaluation, GradingContext()))
        return True


def test_a_worker_that_lost_its_lease_stores_nothing(phase):
    send(phase, make_team(phase, "Alpha"), 7)
    slow = leases.claim("quick")
    assert leases.claim("quick") is None
    assert expire_leases() == 1
    second = leases.claim("quick")

    assert not leases.renew(slow, step="", percent=0)
    assert not finish(slow)
    assert finish(second)
    assert not finish(second)
    assert [score.metrics for score in Score.objects.all()] == [{"accuracy": 0.7}]


def test_a_renewed_lease_is_left_alone(phase):
    send(phase, make_team(phase, "Alpha"), 7)
    assert leases.renew(leases.claim("quick"), step="Grading", percent=40)
    assert leases.reclaim_expired() == 0


def test_a_file_that_kills_its_worker_fails_after_five_attempts_at_no_cost(phase):
    submission = send(phase, make_team(phase, "Alpha"), 7)
    for expected in ("queued", "queued", "queued", "queued", "failed"):
        leases.claim("quick")
        expire_leases()
        assert status_of(fresh(submission)) == expected
    assert fresh(submission).charge == "free"
    assert ranks(phase) == []


def crash(*_):
    raise RuntimeError("the gold answer is A")


def not_a_number(*_):
    return ItemScores({"correct": np.full(10, np.nan)})


def leave(*_):
    raise SystemExit


@pytest.mark.parametrize("grade", [crash, not_a_number, leave])
def test_a_broken_grading_never_ranks_and_tells_the_team_nothing_of_the_gold(phase, monkeypatch, grade):
    team = make_team(phase, "Alpha")
    submission = send(phase, team, 7)
    monkeypatch.setattr(type(phase.benchmark), "grade", grade)
    work()
    result = client_of(member_of(team)).get(f"/api/v1/submissions/{submission.pk}").json()
    assert (result["status"], result["metrics"]) == ("failed", None)
    assert "costs no quota" in result["error"]
    assert "gold" not in result["error"]
    assert ranks(phase) == []


def test_stopping_a_worker_hands_its_evaluation_back(phase, monkeypatch):
    def stop(*_):
        signal.raise_signal(signal.SIGINT)
        return ItemScores({"correct": np.ones(10)})

    send(phase, make_team(phase, "Alpha"), 7)
    monkeypatch.setattr(type(phase.benchmark), "grade", stop)
    runner = Runner("quick")
    monkeypatch.setattr(tasks, "_runner", lambda: runner)
    monkeypatch.setattr(runner, "run_next_patiently", runner.run_next)
    tasks.run_job()
    assert [(one.status, one.job.attempts) for one in Evaluation.objects.all()] == [("queued", 0)]


def test_a_flood_from_one_team_lets_the_others_pass(phase):
    flooder, other = make_team(phase, "Flooder"), make_team(phase, "Other")
    flood = [send(phase, flooder, right) for right in range(5)]
    late = send(phase, other, 9)
    assert wait_of(late.evaluations.get().job).place == 2
    assert [leases.claim("quick").evaluation.submission for _ in range(3)] == [flood[0], late, flood[1]]


def test_a_queued_submission_says_why_it_waits(phase):
    team = make_team(phase, "Alpha")
    url = send(phase, team, 7).get_absolute_url()
    client = client_of(member_of(team))
    assert "No worker is running" in client.get(url).text
    Worker.objects.create(name="w", lane="quick", seen_at=timezone.now(), delay="Downloading", percent=40)
    assert "Downloading: 40%" in client.get(url).text
    assert "1st in line" in client.get(url).text


def test_a_new_grader_takes_over_the_board_all_at_once(phase, monkeypatch):
    send(phase, make_team(phase, "Alpha"), 7)
    work()
    monkeypatch.setattr(type(phase.benchmark), "version", 99)
    monkeypatch.setattr(type(phase.benchmark), "grade", lambda *_: ItemScores({"correct": np.ones(10)}))
    reconcile(fresh(phase.split))
    newcomer = send(phase, make_team(phase, "Beta"), 8)
    assert Job.objects.in_line("quick").first().evaluation.submission == newcomer
    work()
    assert [row["metrics"]["accuracy"] for row in board_rows(phase)] == [0.7]

    reconcile(fresh(phase.split))
    assert [row["metrics"]["accuracy"] for row in board_rows(phase)] == [1, 1]
    assert Evaluation.objects.count() == 3
