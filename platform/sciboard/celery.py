"""The Celery app. `sciboard.jobs` has its one task."""

import logging.config
import os
import warnings

from celery import Celery
from celery.signals import setup_logging
from django.conf import settings
from kombu.transport import TRANSPORT_ALIASES
from sqlalchemy import NullPool

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "sciboard.settings")

# The risk that it warns of is pickled messages, which are not accepted.
warnings.filterwarnings("ignore", message="You're running the worker with superuser privileges")
# It concerns tasks that may start twice after a lost connection. A second one finds its job claimed.
warnings.filterwarnings("ignore", message=r"\s*In Celery 5.1 we introduced an optional breaking change")

#: Tells a worker process which lane it serves.
LANE_VARIABLE = "SCIBOARD_WORKER_LANE"

app = Celery("sciboard", include=["sciboard.jobs.tasks"])
app.conf.update(
    broker_connection_max_retries=None,
    broker_connection_retry_on_startup=True,
    task_ignore_result=True,
    # The last resort, for a job that reports progress and never ends.
    task_soft_time_limit=settings.JOB_SECONDS,
    task_time_limit=settings.JOB_SECONDS + 60,
    worker_enable_remote_control=False,
    worker_pool="sciboard.jobs.pool:TaskPool",
    worker_proc_alive_timeout=60,
)

if settings.REDIS_URL:
    app.conf.update(
        broker_url=settings.REDIS_URL,
        # An acknowledgement that cannot reach Redis would keep its slot for good, and with all of them gone
        # the worker asks for no more. The sweeper makes up for lost messages, so Redis need not track them.
        broker_transport_options={"socket_connect_timeout": 1, "socket_timeout": 5, "ack_emulation": False},
        # A busy worker leaves the messages to idle ones.
        task_acks_late=True,
        worker_prefetch_multiplier=1,
    )
else:
    TRANSPORT_ALIASES["sqla"] = "sciboard.config.embedded_broker:Transport"
    app.conf.update(
        broker_url=f"sqla+sqlite:///{settings.BROKER_FILE}",
        # A connection that was kept open would not notice that the file has been replaced.
        broker_transport_options={"poolclass": NullPool},
        # With a bound on prefetching it idles for up to two seconds after each task.
        worker_prefetch_multiplier=0,
    )


def _log_as_the_site_does(loglevel: int, **_: object) -> None:
    logging.config.dictConfig(settings.LOGGING)
    # At INFO, a line for each task.
    logging.getLogger("celery.app.trace").setLevel(loglevel)
    # Of a model's set-up, only the download is long enough for a quiet worker to tell of.
    logging.getLogger("sciboard.jobs.runner").addFilter(
        lambda record: record.levelno >= loglevel or record.getMessage().startswith("Downloading")
    )


setup_logging.connect(_log_as_the_site_does)
