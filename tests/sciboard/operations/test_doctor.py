import shutil
import socket
from datetime import timedelta
from types import SimpleNamespace

import pytest
from click.testing import CliRunner
from django.core.files.storage import default_storage
from django.db import connection
from django.db.migrations.recorder import MigrationRecorder
from django.utils import timezone

from sciboard.cli import main
from sciboard.competitions.models import Phase, Track
from sciboard.config.endpoints import NamedEndpoint
from sciboard.jobs.models import Job, Lane, Worker
from sciboard.operations.doctor import examination
from tests.support.builders import make_phase, make_team, send
from tests.support.site import free_port


@pytest.fixture
def submission(db, monkeypatch):
    """In a site that has no fault."""
    monkeypatch.setattr(examination, "start_django", lambda: None)
    phase = make_phase()
    for lane in Lane.values:
        Worker.objects.create(
            name=f"elsewhere:{lane}", lane=lane, seen_at=timezone.now() + timedelta(hours=1)
        )
    return send(phase, make_team(phase, "Alpha"), 5)


def faults_in(output):
    return [line.split()[1] for line in output.splitlines() if line.startswith("FAULT")]


def assert_fault(check, words, *options):
    result = CliRunner().invoke(main, ["doctor", *options], catch_exceptions=False)
    assert (result.exit_code, faults_in(result.output)) == (1, [check]), result.output
    assert words in result.output


def test_warnings_do_not_fail_and_the_setup_link_works(submission, client):
    result = CliRunner().invoke(main, ["doctor"])
    assert result.exit_code == 0, result.output
    [link] = [word for word in result.output.split() if word.startswith("/setup/")]
    assert client.get(link).status_code == 200


def test_a_missing_file_is_named(submission):
    default_storage.delete(submission.file)
    assert_fault("files", f"1 of 3 files, such as {submission.file}")


def test_a_full_disk(submission, monkeypatch):
    monkeypatch.setattr(shutil, "disk_usage", lambda _: SimpleNamespace(free=0))
    assert_fault("disk", "Make room")


def test_a_lane_without_a_worker(submission):
    Worker.objects.filter(lane="model").update(seen_at=timezone.now() - timedelta(hours=1))
    assert_fault("workers", "No worker serves the model lane")


def test_the_quick_form_counts_only_this_machines_workers(submission):
    assert_fault("workers", "sciboard worker", "--worker")
    for lane in Lane.values:
        Worker.objects.filter(lane=lane).update(name=f"{socket.gethostname()}:{lane}")
    assert CliRunner().invoke(main, ["doctor", "--worker"]).exit_code == 0


def test_a_worker_without_the_model(submission):
    Worker.objects.filter(lane="model").update(delay="Waiting for the BERTScore model. Check the connection.")
    assert_fault("model", "Check the connection.")


def test_a_model_folder_without_the_model(submission, monkeypatch, tmp_path):
    monkeypatch.setenv("SCIBOARD_MODEL_DIR", str(tmp_path))
    assert_fault("model", "config.json cannot be read")


def test_a_model_folder_without_the_model_that_a_track_chose(submission, monkeypatch, tmp_path):
    monkeypatch.setenv("SCIBOARD_MODEL_DIR", str(tmp_path))
    options = {"metrics": "bertscore", "bertscore_model": "xlm-roberta-base"}
    Track.objects.update(benchmark_name="custom", benchmark_options=options)
    assert_fault("model", "hf download FacebookAI/xlm-roberta-base")


@pytest.mark.parametrize(
    ("status", "field", "words"),
    [("queued", "created_at", "quick lane"), ("running", "lease_until", "sweeper")],
)
def test_a_stuck_evaluation(submission, status, field, words):
    Job.objects.update(state=status, **{field: timezone.now() - timedelta(minutes=5)})
    assert_fault("evaluations", words)


def test_a_database_of_a_newer_version(submission):
    MigrationRecorder(connection).record_applied("submissions", "9999_later")
    assert_fault("migrations", "newer SciBoard")


def test_a_database_of_an_older_version(submission):
    MigrationRecorder(connection).record_unapplied("sessions", "0001_initial")
    assert_fault("migrations", "not yet applied: 1")


def test_each_broken_service_is_named_at_once_without_passwords(make_site, tmp_path):
    closed = f"someone:hush@127.0.0.1:{free_port()}"
    (tmp_path / "file").touch()
    result = make_site(
        DATABASE_URL=f"postgres://{closed}/site",
        REDIS_URL=f"redis://{closed}/0",
        EMAIL_URL=f"smtp://{closed}",
        SCIBOARD_FILES_DIR=str(tmp_path / "file"),
    ).run("doctor", check=False)
    assert (result.returncode, result.stderr) == (1, "")
    assert faults_in(result.stdout) == ["database", "broker", "storage", "mail"]
    assert all(
        name in result.stdout for name in ("DATABASE_URL", "REDIS_URL", "EMAIL_URL", "Mount the folder")
    )
    assert "hush" not in result.stdout


def test_a_data_folder_that_cannot_be_made(make_site):
    site = make_site()
    site.data.touch()
    result = site.run("doctor", check=False)
    assert (result.returncode, result.stderr, faults_in(result.stdout)) == (1, "", ["settings"])
    assert "SCIBOARD_DATA_DIR" in result.stdout


def test_endpoints_are_named_without_their_keys_and_a_missing_one_is_a_fault(submission, settings):
    Phase.objects.update(extraction_endpoint="lab")
    assert_fault("endpoints", "SCIBOARD_ENDPOINT_LAB_URL")
    settings.ENDPOINTS = {"lab": NamedEndpoint(name="lab", url="http://127.0.0.1/v1", model="m", key="hush")}
    result = CliRunner().invoke(main, ["doctor"])
    assert (result.exit_code, "lab: m at 127.0.0.1" in result.output, "hush" in result.output) == (
        0,
        True,
        False,
    )
    Worker.objects.filter(lane="endpoint").delete()
    assert_fault("workers", "No worker serves the endpoint lane")
