"""The Celery app. Its messages carry no work: they only wake a worker, which asks the database."""

import logging.config
import os
import sqlite3
import warnings
from contextlib import closing

from celery import Celery
from celery.signals import setup_logging
from django.conf import settings
from kombu.transport import sqlalchemy as embedded

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "sciboard.settings")

# The risk that it warns of is pickled messages, which are not accepted.
warnings.filterwarnings("ignore", message="You're running the worker with superuser privileges")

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
    # With a bound on prefetching it idles for up to two seconds after each task.
    app.conf.update(broker_url=f"sqla+sqlite:///{settings.BROKER_FILE}", worker_prefetch_multiplier=0)


def _log_as_the_site_does(**_: object) -> None:
    logging.config.dictConfig(settings.LOGGING)


setup_logging.connect(_log_as_the_site_does)


def declare_queues(*names: str) -> None:
    """Create the embedded broker's tables, which processes starting together would race to make."""
    if settings.REDIS_URL:
        return
    with app.connection_for_write() as connection:
        for name in names:
            app.amqp.queues[name].bind(connection.default_channel).declare()


def prune_embedded_broker() -> None:
    """The embedded transport keeps every message that it has delivered."""
    if settings.REDIS_URL:
        return
    with closing(sqlite3.connect(settings.BROKER_FILE)) as broker, broker:
        broker.execute("DELETE FROM kombu_message WHERE NOT visible")
