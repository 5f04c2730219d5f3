"""A real site that is broken on purpose."""

import re
import sqlite3
import subprocess
import sys
import time
from collections import Counter
from contextlib import closing

import psutil
import pytest

from tests.needs import ROOT
from tests.support import marked_grader
from tests.support.marked_grader import HARMS, Hold, gold_file, marked_file
from tests.support.site import Site, end_survivors, eventually

pytestmark = pytest.mark.live


def marked_site(make_site, **environment):
    site = make_site(**environment)
    holds = marked_grader.install(site)
    site.create("task", marked_grader.NAME, gold_file())
    return site, holds, site.add_team("task", "Alpha")


@pytest.mark.parametrize("stack", ["embedded", "postgresql"])
def test_the_short_drill_loses_nothing(stack, tmp_path, request):
    if stack == "postgresql":
        # For their verdict on whether the servers are installed.
        request.getfixturevalue("postgres")
        request.getfixturevalue("redis_server")
    command = [sys.executable, "-m", "benchmarks.drill", stack, "--short"]
    result = subprocess.run(command, cwd=ROOT, env=Site(tmp_path).environment, capture_output=True, text=True)
    assert result.stdout.endswith("Every check holds.\n"), result.stdout + result.stderr


def test_files_that_crash_or_hang_the_grader_fail_at_no_cost_and_block_nobody(make_site):
    site, _, token = marked_site(make_site, SCIBOARD_LEASE_SECONDS="3", SCIBOARD_STALL_SECONDS="2")
    other = site.add_team("task", "Beta")
    site.start()
    harmful = [site.upload("task", token, marked_file(50, harm)).json()["id"] for harm in HARMS]
    good = site.upload("task", other, marked_file(70, "good")).json()["id"]

    assert site.finished(other, good)["metrics"] == {"accuracy": 0.7}
    assert site.submission(token, harmful[0])["status"] in {"queued", "running"}
    errors = [site.finished(token, one)["error"] for one in harmful]
    assert errors == [
        f"Scoring failed {times} times on our side, and the organizers can see why. It costs no quota."
        for times in (5, 5, 3, 3)
    ]
    with closing(sqlite3.connect(site.data / "sciboard.sqlite3")) as database:
        charges = database.execute("SELECT charge FROM submissions_submission ORDER BY id").fetchall()
    assert charges == [("free",)] * len(harmful) + [("quota",)]
    assert [row["name"] for row in site.rows("task")] == ["Beta"]


def test_uploads_are_accepted_while_redis_hangs_or_is_down_and_scored_once_it_is_back(
    make_site, redis_server
):
    site, _, token = marked_site(make_site, REDIS_URL=redis_server.url)
    site.start()
    process = psutil.Process(redis_server.process.pid)
    for right, fault, cure in [
        (60, process.suspend, process.resume),
        (70, redis_server.stop, redis_server.start),
    ]:
        fault()
        response = site.upload("task", token, marked_file(right, "good"))
        assert response.status_code == 202
        cure()
        assert site.finished(token, response.json()["id"])["metrics"] == {"accuracy": right / 100}


def test_a_worker_goes_on_after_all_its_jobs_ended_while_redis_was_down(make_site, redis_server):
    site, holds, token = marked_site(make_site, REDIS_URL=redis_server.url)
    site.start()
    with Hold(holds, "one") as one, Hold(holds, "other") as other:
        held = [site.upload("task", token, marked_file(50, mark)).json()["id"] for mark in ("one", "other")]
        eventually(lambda: one.pid() and other.pid())
        redis_server.stop()
    assert [site.finished(token, each)["status"] for each in held] == ["scored", "scored"]
    time.sleep(1)
    redis_server.start()
    later = site.upload("task", token, marked_file(70, "good")).json()["id"]
    assert site.finished(token, later)["metrics"] == {"accuracy": 0.7}


def test_the_log_shows_one_celery_task_for_each_job(make_site):
    site, _, token = marked_site(make_site)
    site.start()
    for right in range(5):
        site.finished(token, site.upload("task", token, marked_file(right, "good")).json()["id"])
    assert site.http.get("/api/v1/competitions/task/phases/test/inputs.json").status_code == 200

    def kinds_in_log():
        return Counter(re.findall(r"Task sciboard.run_job\[.+?\] succeeded .*Job \d+ \((\w+)\)", site.log))

    eventually(lambda: kinds_in_log().total() == 7)
    assert kinds_in_log() == {"score_run": 5, "build_inputs": 1, "build_template": 1}


def test_a_stopped_site_hands_its_work_back_and_starts_again_on_a_damaged_broker(make_site):
    site, holds, token = marked_site(make_site, SCIBOARD_LEASE_SECONDS="3600")
    with Hold(holds, "slow") as hold:
        submission = site.start().upload("task", token, marked_file(70, "slow")).json()
        eventually(hold.pid)
        site.stop()
    (site.data / "broker.sqlite3").write_bytes(b"damaged" * 1000)
    assert site.start().finished(token, submission["id"], 60)["metrics"] == {"accuracy": 0.7}
    assert (site.data / "broker.sqlite3").read_bytes().startswith(b"SQLite")


def test_a_worker_that_lost_a_child_ends_with_a_killed_supervisor(make_site):
    site, holds, token = marked_site(make_site)
    with Hold(holds, "slow") as hold:
        site.start().upload("task", token, marked_file(70, "slow"))
        pool = psutil.Process(eventually(hold.pid)).parent()
        # One of the two holds the pool's lock.
        for child in pool.children():
            child.kill()
            eventually(lambda child=child: not child.is_running() and len(pool.children()) == 2)
        orphans = site.processes()
        site.process.kill()
        assert end_survivors(orphans) == []
