"""The Celery app. Its messages carry no work: they only wake a worker, which asks the database."""

import logging.config
import os
import sqlite3
import warnings
from contextlib import closing, suppress

from celery import Celery
from celery.signals import setup_logging
from django.conf import settings
from kombu.transport import sqlalchemy as embedded
from kombu.transport.sqlalchemy.models import metadata as embedded_tables
from sqlalchemy import NullPool
from sqlalchemy.exc import DatabaseError

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "sciboard.settings")

# The risk that it warns of is pickled messages, which are not accepted.
warnings.filterwarnings("ignore", message="You're running the worker with superuser privileges")
# It concerns long tasks, and ours end at once.
warnings.filterwarnings("ignore", message=r"\s*In Celery 5.1 we introduced an optional breaking change")

#: Tells a worker process which lane it serves.
LANE_VARIABLE = "SCIBOARD_WORKER_LANE"

app = Celery("sciboard", include=["sciboard.submissions.tasks"])
app.conf.update(
    broker_connection_max_retries=None,
    broker_connection_retry_on_startup=True,
    task_ignore_result=True,
    worker_enable_remote_control=False,
    worker_proc_alive_timeout=60,
)

if settings.REDIS_URL:
    app.conf.update(
        broker_url=settings.REDIS_URL,
        broker_transport_options={"socket_connect_timeout": 1, "socket_timeout": 5},
        # A busy worker leaves the messages to idle ones.
        task_acks_late=True,
        worker_prefetch_multiplier=1,
    )
else:
    # This transport ignores the transport option of the same name.
    embedded.Transport.polling_interval = 0.1
    # A damaged file is then waited out like a lost connection, and does not end the worker.
    embedded.Transport.connection_errors = (DatabaseError,)  # type: ignore[assignment]
    app.conf.update(
        broker_url=f"sqla+sqlite:///{settings.BROKER_FILE}",
        # A connection that was kept open would not notice that the file has been replaced.
        broker_transport_options={"poolclass": NullPool},
        # With a bound on prefetching it idles for up to two seconds after each task.
        worker_prefetch_multiplier=0,
    )


def _log_as_the_site_does(**_: object) -> None:
    logging.config.dictConfig(settings.LOGGING)


setup_logging.connect(_log_as_the_site_does)


def declare_queues(*names: str) -> None:
    """Tidy the embedded broker's file, and make it anew if it is missing or damaged."""
    if settings.REDIS_URL:
        return
    _prune_embedded_broker()
    # The site works without its broker, so a locked or unwritable one stops nothing.
    with suppress(DatabaseError), app.connection_for_write() as connection:
        embedded_tables.create_all(connection.default_channel.session.bind)
        for name in names:
            app.amqp.queues[name].bind(connection.default_channel).declare()


def _prune_embedded_broker() -> None:
    """It keeps every message that it has delivered. Nothing in it is worth saving if it is damaged."""
    try:
        with closing(sqlite3.connect(settings.BROKER_FILE, timeout=1)) as broker, broker:
            broker.execute("DELETE FROM kombu_message WHERE NOT visible")
    except sqlite3.DatabaseError as error:
        if error.sqlite_errorname.startswith(("SQLITE_CORRUPT", "SQLITE_NOTADB")):
            settings.BROKER_FILE.unlink(missing_ok=True)
