"""The faults. Each strikes while an upload of its own is held in the middle of being accepted or scored."""

import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from datetime import datetime
from functools import partial
from pathlib import Path

import psutil
from django.conf import settings
from django.db import connection, transaction
from django.utils import timezone

from benchmarks.drill.teams import SLUG, Upload
from sciboard.jobs.broker import announce
from sciboard.jobs.models import Job
from tests.sample_files import empty_columns_parquet, repeated_text_parquet, wide_blank_workbook
from tests.support.marked_grader import WEB, Hold
from tests.support.servers import Postgres, Redis
from tests.support.site import Site, end_survivors, eventually
from tests.support.slow_clients import crowd


@dataclass
class Strike:
    """One fault's means. The fault's name is its function's docstring."""

    site: Site
    holds: Path
    postgres: Postgres | None
    redis: Redis | None
    victim: Upload
    #: Another team's upload, sent while the fault lasts or right after it.
    follower: Upload
    name: str
    at: datetime | None = None

    @contextmanager
    def scoring(self):
        """Yields the process that is grading the victim."""
        with Hold(self.holds, self.victim.mark) as hold:
            self.victim.send(self.site)
            process = psutil.Process(eventually(hold.pid))
            self.at = timezone.now()
            yield process

    @contextmanager
    def accepting(self, upload):
        """Holds the web server once it has stored an upload's files, and before it commits."""
        sender = threading.Thread(target=upload.send, args=[self.site])
        with Hold(self.holds, WEB) as hold:
            sender.start()
            eventually(hold.pid)
            self.at = timezone.now()
            yield hold
        sender.join()

    def follow(self):
        self.follower.send(self.site)


def kill_busy_child(strike):
    """kill -9 of a busy worker child"""
    with strike.scoring() as child:
        child.kill()
    strike.follow()


def kill_other_child(strike):
    """kill -9 of the other worker child"""
    with strike.scoring() as busy:
        _kill(child for child in busy.parent().children() if child != busy)
    strike.follow()


def kill_worker(strike):
    """kill -9 of a whole worker"""
    with strike.scoring() as child:
        _kill([child.parent(), *child.parent().children()])
    strike.follow()


def kill_web_server(strike):
    """kill -9 of the web server, before a commit"""
    with strike.accepting(strike.victim):
        _kill(strike.site.processes("gunicorn"))
    strike.follow()


def kill_supervisor(strike):
    """kill -9 of `sciboard serve`, then a new start"""
    with strike.scoring():
        orphans = strike.site.processes()
        strike.site.process.kill()
        survivors = end_survivors(orphans)
    strike.site.start()
    assert not survivors, f"These outlived the supervisor: {survivors}"
    strike.follow()


def crowd_with_slow_uploads(strike):
    """100 uploads that trickle or stay silent"""
    with crowd(strike.site, SLUG, strike.victim.token, 100):
        strike.at = timezone.now()
        strike.victim.send(strike.site)
        strike.follow()


def send_costly_files(strike):
    """Small files that are costly to read"""
    strike.at = timezone.now()
    rows = [("nobody", "A")]
    files = [wide_blank_workbook(rows), empty_columns_parquet(rows), repeated_text_parquet(["nobody"])]
    with ThreadPoolExecutor(len(files)) as pool:
        responses = pool.map(partial(strike.site.upload, SLUG, strike.victim.token), files)
        strike.follow()
        assert {response.status_code for response in responses} <= {422, 429}
    strike.victim.send(strike.site)


def deliver_twice(strike):
    """Messages delivered twice"""
    with strike.scoring():
        announce("quick", 4)
        strike.follow()


def pause_worker(strike):
    """A worker child paused past its lease"""
    with strike.scoring() as child:
        running = Job.objects.get(evaluation__submission=strike.victim.submission_id)
        _suspend_between_writes(child)
        try:
            strike.follow()
            eventually(lambda: not Job.objects.filter(lease=running.lease).exists())
        finally:
            child.resume()


def flush_redis(strike):
    """Redis flushed"""
    with strike.scoring():
        strike.follow()
        strike.redis.client.flushall()


def stop_redis(strike):
    """Redis down for half a lease"""
    with strike.scoring():
        strike.redis.stop()
    strike.follow()
    time.sleep(settings.LEASE_SECONDS / 2)
    strike.redis.start()


def restart_postgresql(strike):
    """PostgreSQL crashed and restarted, before a commit"""
    with strike.scoring(), strike.accepting(strike.follower) as hold:
        strike.postgres.stop()
        connection.close()
        for held in (hold, Hold(strike.holds, strike.victim.mark)):
            held.release()
        time.sleep(2)
        strike.postgres.start()


def delete_broker_file(strike):
    """The broker's file deleted"""
    with strike.scoring():
        settings.BROKER_FILE.unlink()
    strike.follow()


def damage_broker_file(strike):
    """The broker's file overwritten"""
    with strike.scoring():
        settings.BROKER_FILE.write_bytes(b"damaged" * 1000)
    strike.follow()


def faults_of(*, embedded):
    own = (
        [delete_broker_file, damage_broker_file]
        if embedded
        else [flush_redis, stop_redis, restart_postgresql]
    )
    kills = [kill_busy_child, kill_worker, kill_web_server, kill_other_child]
    return [
        crowd_with_slow_uploads,
        send_costly_files,
        deliver_twice,
        *kills,
        *own,
        pause_worker,
        kill_supervisor,
    ]


def _suspend_between_writes(process):
    """SQLite has one write lock. Paused with it, a process would keep its own lease from being taken."""
    with transaction.atomic():
        process.suspend()
        eventually(lambda: process.status() == psutil.STATUS_STOPPED)


def _kill(processes):
    for process in list(processes):
        with suppress(psutil.NoSuchProcess):
            process.kill()
