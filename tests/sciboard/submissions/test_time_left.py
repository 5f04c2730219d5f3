"""A run has taken 10 s for 1,000 bytes of answers, so one with 5,000 takes 30 s: each costs 1,000 more."""

from datetime import timedelta

import pytest
from django.utils import timezone

from sciboard.jobs import leases
from sciboard.jobs.models import Job, Lane, Worker
from sciboard.submissions.models import Evaluation
from sciboard.submissions.time_left import in_words
from tests.support.builders import client_of, make_phase, make_team, member_of, send, work
from tests.support.pages import words_of
from tests.support.waiting import described, enter, stand_in, waiting_phase  # noqa: F401

pytestmark = pytest.mark.usefixtures("stand_in")


def run_of(phase, name, size, right=0):
    """Its one wrong answer makes up the size."""
    return enter(phase, make_team(phase, name), right, wrong=name.ljust(size - 6 * right, "x"))


def add_worker(name, **fields):
    Worker.objects.create(name=name, lane=Lane.MODEL, **{"seen_at": timezone.now()} | fields)


def start_next(seconds_ago):
    job = Job.objects.filter(pk=leases.claim(Lane.MODEL).pk)
    job.update(started_at=timezone.now() - timedelta(seconds=seconds_ago))
    return job


def seconds_left(*runs):
    return [described(run)["seconds_left"] for run in runs]


@pytest.fixture
def phase():
    phase = waiting_phase(feedback="blind")
    run_of(phase, "Measured", 1000)
    work(Lane.MODEL)
    assert Evaluation.objects.filter(seconds_spent__gt=0).update(seconds_spent=10) == 1
    add_worker("one")
    return phase


def test_it_goes_by_the_line_the_sizes_and_the_workers(phase):
    runs = [run_of(phase, "A", 5000), run_of(phase, "B", 1000), run_of(phase, "C", 2000)]
    assert seconds_left(*runs) == [30, 40, 55]
    page = client_of(member_of(runs[2].team)).get(runs[2].get_absolute_url())
    assert "3rd in line. Scoring should be done in about 55 seconds." in words_of(page)
    add_worker("two")
    assert seconds_left(*runs) == [30, 10, 35]
    start_next(seconds_ago=20)
    assert seconds_left(*runs) == [10, 10, 25]


def test_a_wordy_run_is_shared_by_the_workers_and_lets_short_ones_pass(phase):
    runs = [run_of(phase, "A", 41_000), run_of(phase, "B", 5000)]
    assert seconds_left(*runs) == [240, 30]
    add_worker("two")
    assert seconds_left(*runs) == [120, 30]


def test_a_runs_page_asks_less_often_in_a_long_wait_once_it_has_its_early_metrics(phase):
    long, short = run_of(phase, "A", 41_000), run_of(phase, "B", 5000)

    def page(run):
        return client_of(member_of(run.team)).get(run.get_absolute_url()).text

    assert "every 1s" in page(long)
    work(Lane.QUICK)
    assert "every 5s" in page(long)
    assert "every 1s" in page(short)


def test_right_answers_and_progress_do_not_change_it(phase):
    add_worker("two")
    runs = [run_of(phase, "A", 5000, right=10), run_of(phase, "B", 5000)]
    start_next(seconds_ago=10).update(percent=99)
    start_next(seconds_ago=10).update(percent=1)
    assert seconds_left(*runs) == [20, 20]


def test_a_copy_of_earlier_answers_does_not_count_as_a_measurement(phase):
    enter(phase, make_team(phase, "Copy"), 0, wrong="Measured".ljust(1000, "x"))
    work(Lane.MODEL)
    assert seconds_left(run_of(phase, "A", 5000)) == [30]


def test_a_benchmarks_first_run_goes_by_the_usual_half_millisecond_a_byte(phase):
    Evaluation.objects.scored().update(signature="another grader")
    assert seconds_left(run_of(phase, "A", 41_000)) == [25]


@pytest.mark.parametrize(
    "change",
    [
        lambda: Worker.objects.update(delay="Downloading the model"),
        lambda: Worker.objects.update(seen_at=timezone.now() - timedelta(hours=1)),
        lambda: start_next(seconds_ago=60),
        lambda: work(Lane.MODEL),
    ],
    ids=["no model", "no worker", "overdue", "scored"],
)
def test_it_is_null_where_it_is_unknown(phase, change):
    run = run_of(phase, "A", 5000)
    assert seconds_left(run) == [30]
    change()
    assert seconds_left(run) == [None]


def test_a_run_that_needs_no_model_has_neither_an_estimate_nor_an_early_job():
    phase = make_phase()
    assert seconds_left(send(phase, make_team(phase, "Alpha"), 7)) == [None]
    assert not Job.objects.filter(kind="score_early").exists()


def test_in_words():
    assert list(map(in_words, [90, 150, 9000])) == ["about 90 seconds", "about 3 minutes", "about 3 hours"]
