"""Celery's messages. One says only that a lane has a job: the database says which is first in line."""

import logging
import sqlite3
import threading
from contextlib import closing, suppress

from django.conf import settings
from django.db import transaction
from kombu.transport.sqlalchemy.models import metadata as embedded_tables
from sqlalchemy.exc import DatabaseError

from sciboard.celery import app
from sciboard.jobs.models import Lane

logger = logging.getLogger(__name__)

TASK = "sciboard.run_job"
#: For a longer line, the sweeper sends more as these are used up.
_MOST_AT_ONCE = 200
_WAIT_SECONDS = 0.25
# A broker that hangs ties up no more threads than this.
_senders = threading.BoundedSemaphore(4)


def announce(lane: str, jobs: int = 1) -> None:
    """After the commit, and hardly waited for: the sweeper makes up for a message that is lost."""
    transaction.on_commit(lambda: _send_aside(lane, jobs, counting_present=False), robust=True)


def replenish(lane: str, jobs: int) -> None:
    """Send what the broker lacks for this many jobs."""
    declare_queues()
    _send_aside(lane, jobs, counting_present=True)


def _send_aside(lane: str, jobs: int, *, counting_present: bool) -> None:
    if _senders.acquire(blocking=False):
        sender = threading.Thread(target=_send, args=[lane, jobs, counting_present], daemon=True)
        sender.start()
        sender.join(_WAIT_SECONDS)


def _send(lane: str, jobs: int, counting_present: bool) -> None:
    try:
        with app.connection_for_write(transport_options={"max_retries": 0}) as connection:
            present = connection.default_channel.queue_declare(lane).message_count if counting_present else 0
            for _ in range(min(jobs, _MOST_AT_ONCE) - present):
                app.send_task(TASK, queue=lane, connection=connection, retry=False)
    except Exception as error:
        logger.warning("The broker took no message for the %s lane: %s", lane, error)
    finally:
        _senders.release()


def declare_queues() -> None:
    """Tidy the embedded broker's file, and make it anew if it is missing or damaged."""
    if settings.REDIS_URL:
        return
    _prune_embedded_broker()
    # Requests are served without a broker, so a locked or unwritable one stops nothing here.
    with suppress(DatabaseError), app.connection_for_write() as connection:
        embedded_tables.create_all(connection.default_channel.session.bind)
        for name in Lane.values:
            app.amqp.queues[name].bind(connection.default_channel).declare()


def _prune_embedded_broker() -> None:
    """It keeps every message that it has delivered. Nothing in it is worth saving if it is damaged."""
    try:
        with closing(sqlite3.connect(settings.BROKER_FILE, timeout=1)) as broker, broker:
            broker.execute("DELETE FROM kombu_message WHERE NOT visible")
    except sqlite3.DatabaseError as error:
        if error.sqlite_errorname.startswith(("SQLITE_CORRUPT", "SQLITE_NOTADB")):
            settings.BROKER_FILE.unlink(missing_ok=True)
