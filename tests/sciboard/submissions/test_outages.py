"""A full disk, and a database, storage or broker that is unavailable."""

import errno
import io
import queue
import sqlite3
import threading
from contextlib import closing
from datetime import timedelta

import psycopg
import pytest
from django.core.files.storage import FileSystemStorage, default_storage
from django.core.files.uploadhandler import TemporaryFileUploadHandler
from django.db import OperationalError, connection
from django.urls import reverse
from django.utils import timezone

from sciboard.celery import app
from sciboard.jobs import leases
from sciboard.jobs.models import Job
from sciboard.jobs.runner import Runner
from sciboard.jobs.sweeper import Sweeper
from sciboard.submissions.models import Arrival, Evaluation, Submission
from tests.support.builders import (
    api_url,
    board_rows,
    client_of,
    make_phase,
    make_team,
    member_of,
    prediction_bytes,
    send,
    work,
)

pytestmark = pytest.mark.django_db


@pytest.fixture
def phase(settings, tmp_path):
    settings.MEDIA_ROOT = tmp_path / "files"
    settings.FILE_UPLOAD_TEMP_DIR = tmp_path
    return make_phase()


@pytest.fixture
def team(phase):
    return make_team(phase, "Alpha")


@pytest.fixture(params=["api", "page"])
def upload(request, phase, team):
    client = client_of(member_of(team))
    client.raise_request_exception = False
    page = reverse("upload", args=[phase.competition.slug, phase.slug])
    url = api_url(phase, "submissions") if request.param == "api" else page
    return lambda: client.post(url, {"file": io.BytesIO(prediction_bytes(7))})


def raising(error):
    def fail(*_, **__):
        raise error

    return fail


def failing_statements(words, error):
    def wrapper(execute, sql, *arguments):
        with connection.wrap_database_errors:
            return (raising(error) if words in sql else execute)(sql, *arguments)

    return connection.execute_wrapper(wrapper)


def files_in(folder):
    return {path for path in folder.rglob("*") if path.is_file()}


def full_storage(monkeypatch, settings):
    save = FileSystemStorage._save

    def save_a_part(storage, name, content):
        save(storage, name, content)
        if name.startswith("predictions"):
            raise OSError(errno.ENOSPC, "No space left on device")
        return name

    monkeypatch.setattr(FileSystemStorage, "_save", save_a_part)


def full_temporary_folder(monkeypatch, settings):
    settings.FILE_UPLOAD_MAX_MEMORY_SIZE = 0
    error = OSError(errno.ENOSPC, "No space left on device")
    monkeypatch.setattr(TemporaryFileUploadHandler, "receive_data_chunk", raising(error))


def full_database(monkeypatch, settings):
    error = OperationalError()
    error.__cause__ = psycopg.errors.DiskFull() if connection.vendor == "postgresql" else sqlite_full()
    monkeypatch.setattr(type(Evaluation.objects), "bulk_create", raising(error))


def sqlite_full():
    with closing(sqlite3.connect(":memory:")) as database, pytest.raises(sqlite3.Error) as caught:
        database.executescript("PRAGMA max_page_count = 1; CREATE TABLE one (value)")
    return caught.value


@pytest.mark.parametrize("fill", [full_storage, full_temporary_folder, full_database])
def test_a_full_disk_refuses_the_upload_and_leaves_nothing(upload, fill, monkeypatch, settings, tmp_path):
    before = files_in(tmp_path)
    with monkeypatch.context() as patch:
        fill(patch, settings)
        response = upload()
    assert response.status_code == 507
    assert "disk is full" in response.text
    assert files_in(tmp_path) == before
    assert not Submission.objects.exists()
    assert not Arrival.objects.exists()
    assert upload().status_code in {202, 302}


def test_a_database_that_is_unavailable_gives_503(upload):
    with failing_statements("", connection.Database.OperationalError("connection refused")):
        response = upload()
    assert (response.status_code, response["Retry-After"]) == (503, "5")
    assert "database is unavailable" in response.text


@pytest.mark.django_db(transaction=True)
def test_a_commit_whose_answer_is_lost_keeps_its_files(phase, team, monkeypatch):
    commit = connection.commit

    def commit_unanswered():
        commit()
        raise OperationalError("server closed the connection unexpectedly")

    with monkeypatch.context() as patch, pytest.raises(OperationalError):
        patch.setattr(connection, "commit", commit_unanswered)
        send(phase, team, 7)
    assert send(phase, team, 7) == Submission.objects.get()
    work()
    assert [row["metrics"] for row in board_rows(phase)] == [{"accuracy": 0.7}]


@pytest.mark.django_db(transaction=True)
def test_an_upload_does_not_wait_for_a_broker_that_hangs(phase, team, monkeypatch):
    accepted, waits = threading.Event(), queue.Queue()
    monkeypatch.setattr(app, "send_task", lambda *_, **__: waits.put(accepted.wait(20)))
    send(phase, team, 7)
    accepted.set()
    assert waits.get(timeout=30)


def test_outages_use_up_no_attempts(phase, team, monkeypatch):
    send(phase, team, 7)
    worker = Runner("quick")
    for _ in range(3):
        with monkeypatch.context() as patch, pytest.raises(OSError, match="storage failed"):
            patch.setattr(FileSystemStorage, "open", raising(TimeoutError()))
            worker.run_next()
        lost = connection.Database.OperationalError("connection lost")
        with failing_statements('INTO "submissions_score"', lost), pytest.raises(OperationalError):
            worker.run_next()
    worker.run_next()
    assert [(one.status, one.job.attempts) for one in Evaluation.objects.all()] == [("scored", 1)]


def test_a_missing_file_fails_and_is_not_waited_for(phase, team):
    default_storage.delete(send(phase, team, 7).predictions_file)
    work()
    assert Evaluation.objects.get().status == "failed"


def test_after_an_outage_the_sweeper_lets_workers_renew_first(phase, team):
    send(phase, team, 7)
    leases.claim("quick")
    Job.objects.update(lease_until=timezone.now() - timedelta(minutes=5))
    sweeper = Sweeper()
    sweeper.sweep()
    assert Evaluation.objects.get().status == "running"
    sweeper.sweep()
    assert Evaluation.objects.get().status == "queued"
