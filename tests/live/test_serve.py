"""`sciboard serve` with its real web server, workers and sweeper."""

import signal
import sqlite3
from contextlib import closing

import psutil
import pytest

from tests.needs import shared_data
from tests.support.builders import gold_bytes, prediction_bytes
from tests.support.site import end_survivors, eventually

pytestmark = pytest.mark.live


def test_a_program_that_dies_is_restarted_and_sigterm_ends_them_all(make_site):
    site = make_site().start()
    site.create("task", "verisciqa", gold_bytes())
    token = site.add_team("task", "Alpha")
    for program in psutil.Process(site.process.pid).children():
        program.kill()
    eventually(lambda: site.log.count("Restarting it") == 5)

    submission = site.upload("task", token, prediction_bytes(7)).json()
    assert site.finished(token, submission["id"])["metrics"] == {"accuracy": 0.7}
    processes = site.processes()
    site.stop()
    assert site.process.returncode == 0
    assert end_survivors(processes, 10) == []
    assert "Traceback" not in site.log


def test_a_port_in_use_is_named(make_site):
    site = make_site().start("serve", "--no-worker")
    result = site.run("serve", "--port", site.port, check=False)
    assert result.returncode == 1
    assert f"port {site.port}" in result.stderr


def test_an_upload_is_scored_on_postgresql_and_redis(make_site, postgres, redis_server):
    site = make_site(DATABASE_URL=postgres.new_database(), REDIS_URL=redis_server.url)
    site.create("task", "verisciqa", gold_bytes())
    token = site.add_team("task", "Alpha")
    site.start()
    site.finished(token, site.upload("task", token, prediction_bytes(7)).json()["id"])
    assert [(row["rank"], row["metrics"]) for row in site.rows("task")] == [(1, {"accuracy": 0.7})]
    assert list(site.data.glob("*.sqlite3")) == []


def test_without_the_model_evaluations_wait_and_say_why(make_site, tmp_path):
    site = make_site(HF_HOME=str(tmp_path), HF_HUB_CACHE=str(tmp_path), HF_HUB_OFFLINE="1")
    site.create("task", "scivqa", b"instance_id,answer\na,Yes\n")
    token = site.add_team("task", "Alpha")
    submission = site.start().upload("task", token, b"instance_id,answer_pred\na,No\n").json()
    eventually(
        lambda: "Waiting for the BERTScore model" in site.http.get("/competitions/task/phases/test/").text
    )
    assert site.submission(token, submission["id"])["status"] == "queued"


@pytest.mark.model
@pytest.mark.usefixtures("bert_cache")
def test_the_real_test_split_is_scored_exactly_and_once_despite_kill_9(make_site):
    """With a cache of its own, so that the evaluation lasts long enough to be killed."""
    site = make_site(SCIBOARD_LEASE_SECONDS="5")
    site.create("task", "scivqa", shared_data("scivqa/test_2025-07-03_09-01.json"))
    token = site.add_team("task", "Alpha")
    submission = (
        site.start().upload("task", token, shared_data("scivqa/baseline_predictions.zip").read_bytes()).json()
    )
    human = shared_data("scivqa/human_predictions.csv")

    eventually(lambda: site.submission(token, submission["id"])["status"] == "running", 300)
    for process in site.processes("--queues=model"):
        process.send_signal(signal.SIGKILL)
    site.run("reference", "add", "task", "test", "--name", "Human", "--kind", "human", "--predictions", human)
    eventually(lambda: len(site.rows("task")) == 2, 900)

    assert [(row["name"], row["rank"]) for row in site.rows("task")] == [("Human", None), ("Alpha", 1)]
    assert [row["metrics"]["avg_f1"] for row in site.rows("task")] == pytest.approx(
        [0.885780, 0.803468], abs=1e-6
    )
    page = site.http.get("/competitions/task/phases/test/").text
    assert "0.8858" in page
    assert "0.8035" in page
    with closing(sqlite3.connect(site.data / "sciboard.sqlite3")) as database:
        evaluations = database.execute(
            "SELECT state, attempts FROM jobs_job WHERE kind = 'score_run' ORDER BY id"
        ).fetchall()
    assert evaluations == [("done", 2), ("done", 1)]
