"""The queue itself, with a kind of job that does what the test tells it."""

from datetime import timedelta

import pytest
from django.core.files.storage import default_storage
from django.test import Client
from django.utils import timezone

from sciboard.config.storage import new_files
from sciboard.errors import Declined
from sciboard.jobs import broker, leases, queueing, sweeper
from sciboard.jobs.attempts import TryLater
from sciboard.jobs.kinds import job_kind
from sciboard.jobs.models import Job, Worker
from sciboard.jobs.runner import Runner
from tests.support.builders import client_of, fresh, make_user, work

pytestmark = pytest.mark.django_db
_script = []


@job_kind("scripted")
def scripted(attempt):
    return _script.pop(0)(attempt) or {"message": "Finished."}


def raising(error):
    def step(_):
        raise error

    return step


@pytest.fixture
def owner():
    return make_user()


@pytest.fixture
def queue(owner):
    """Queues a job, whose attempts do one of the steps each."""

    def queue(*steps, by=owner, inputs=None):
        _script.extend(steps)
        return queueing.enqueue(scripted.job("<b>A job</b>", ""), owner=by, inputs=inputs)

    yield queue
    _script.clear()


def page_of(job):
    return client_of(job.owner).get(job.get_absolute_url()).text


def press(job, button):
    return client_of(job.owner).post(f"{job.get_absolute_url()}{button}/", follow=True).text


def test_a_page_shows_the_wait_the_progress_and_the_outcome(queue):
    runner, pages = Runner("general"), []

    def halfway(attempt):
        attempt.progress("Counting", 3, 4)
        runner.heartbeat.beat()
        pages.append(page_of(job))

    job = queue(halfway)
    assert "1st in line" in page_of(job)
    assert "No worker is running" in page_of(job)
    runner.run_next()
    assert "Counting: 75%" in pages[0]
    assert "Finished." in page_of(job)
    assert "&lt;b&gt;A job" in page_of(job)
    assert "<b>A job" not in page_of(job)


def test_only_its_owner_sees_or_touches_it(queue):
    job = queue()
    for client in (Client(), client_of(make_user())):
        assert client.get(job.get_absolute_url()).status_code == 404
        assert client.post(f"{job.get_absolute_url()}cancel/").status_code == 404
    assert fresh(job).state == "queued"


def test_a_cancelled_job_does_not_start_until_it_is_retried(queue):
    job = queue(lambda _: None)
    assert ">Retry<" in press(job, "cancel")
    work()
    assert (fresh(job).state, len(_script)) == ("cancelled", 1)
    press(job, "retry")
    press(job, "retry")
    work()
    assert (fresh(job).state, fresh(job).attempts) == ("done", 1)
    assert "had ended before" in press(job, "cancel")


def test_a_running_job_stops_at_its_next_step(queue):
    runner, reached = Runner("general"), []

    def two_steps(attempt):
        assert "Cancelling" in press(job, "cancel")
        runner.heartbeat.beat()
        reached.append("first")
        attempt.progress("Second")
        reached.append("second")

    job = queue(two_steps)
    runner.run_next()
    assert (fresh(job).state, reached) == ("cancelled", ["first"])


def test_a_job_that_finishes_before_it_notices_the_cancellation_is_done(queue):
    job = queue(lambda attempt: queueing.cancel(attempt.job) and None)
    work()
    assert fresh(job).state == "done"


def test_a_cancelled_job_whose_worker_died_is_not_run_again(queue):
    job = queue()
    leases.claim("general")
    queueing.cancel(job)
    leases.reclaim_expired(by=timezone.now() + timedelta(hours=1))
    assert fresh(job).state == "cancelled"


def test_a_refusal_fails_at_once_and_a_crash_at_the_third_attempt(queue):
    refused = queue(raising(Declined("The name is taken.")))
    work()
    crashed = queue(*[raising(KeyError("oops"))] * 3)
    work()
    assert [(one.state, one.attempts) for one in map(fresh, (refused, crashed))] == [
        ("failed", 1),
        ("failed", 3),
    ]
    assert "The name is taken." in page_of(refused)
    assert "failed 3 times on our side. KeyError" in page_of(crashed)


def test_a_postponed_job_waits_for_its_time(queue):
    job = queue(raising(TryLater("The server is busy.", 60)), lambda _: None)
    work()
    assert "The server is busy." in page_of(job)
    assert fresh(job).attempts == 1
    Job.objects.update(not_before=timezone.now())
    work()
    assert (fresh(job).state, fresh(job).error) == ("done", "")


def test_a_flood_from_one_person_lets_the_others_pass(queue):
    first, second, late = queue(), queue(), queue(by=make_user())
    assert list(Job.objects.in_line("general")) == [first, late, second]


def test_an_input_stays_for_a_retry_and_goes_when_the_job_is_done_or_old(
    queue, django_capture_on_commit_callbacks, monkeypatch
):
    monkeypatch.setattr(broker, "_send_aside", lambda *_, **__: None)

    def with_input(step):
        with new_files() as files:
            return queueing.store_input(files, b"gold"), queue(step, inputs=files)

    (used, _), (kept, _) = with_input(lambda _: None), with_input(raising(Declined("No.")))
    with django_capture_on_commit_callbacks(execute=True):
        work()
        sweeper.tidy()
    assert [default_storage.exists(name) for name in (used, kept)] == [False, True]
    Job.objects.update(finished_at=timezone.now() - timedelta(days=8))
    with django_capture_on_commit_callbacks(execute=True):
        sweeper.tidy()
    assert (default_storage.exists(kept), Job.objects.count()) == (False, 0)


@pytest.mark.parametrize(
    ("worker", "sent"), [({}, [("general", 2)]), ({"is_busy": True}, []), ({"delay": "Waiting"}, [])]
)
def test_the_sweeper_sends_again_only_what_waits_beside_a_free_worker(queue, monkeypatch, worker, sent):
    messages, sweeping = [], sweeper.Sweeper()
    monkeypatch.setattr(broker, "replenish", lambda *what: messages.append(what))
    Worker.objects.create(name="one", lane="general", seen_at=timezone.now() + timedelta(hours=1), **worker)
    queue(), queue()
    sweeping.sweep()
    assert messages == []
    sweeping.sweep()
    sweeping.sweep()
    assert messages == sent
