"""Asking from a job, at an endpoint that the operator has named."""

import logging
from collections.abc import Callable
from contextlib import nullcontext

from sciboard.accounts.models import User
from sciboard.chat.asking import Asker
from sciboard.chat.endpoint import Controls, Endpoint
from sciboard.chat.stored_journal import StoredJournal
from sciboard.competitions.endpoints import endpoint_named
from sciboard.competitions.models import Split
from sciboard.config.endpoints import VARIABLE_PREFIX, NamedEndpoint, request_fields
from sciboard.jobs.attempts import Attempt
from sciboard.jobs.models import Job, Lane
from sciboard.jobs.queueing import enqueue

logger = logging.getLogger(__name__)

#: After a Cancel, replies that take longer than this are dropped.
_GRACE_SECONDS = 10


def enqueue_asking(job: Job, *, owner: User) -> Job:
    """Such jobs take turns, which leaves a process of their lane to the uploads."""
    job.lane, job.is_long = Lane.ENDPOINT, True
    return enqueue(job, owner=owner)


def job_asker(
    attempt: Attempt,
    endpoint_name: str,
    split: Split,
    *,
    warn: Callable[[str], None],
    allows_failed: bool = False,
    shares_replies: bool = False,
) -> Asker:
    """With `shares_replies`, a request that any such job of the split has made is not made again."""
    job = attempt.job
    return Asker(
        endpoint=_ready_to_ask(endpoint_named(endpoint_name)),
        open_journal=lambda used: nullcontext(StoredJournal(split, None if shares_replies else job, used)),
        progress=attempt.progress,
        warn=warn,
        report=lambda text: logger.info("%s, at the endpoint %s: %s", job, endpoint_name, text),
        allows_failed=allows_failed,
        grace_seconds=_GRACE_SECONDS,
    )


def _ready_to_ask(named: NamedEndpoint) -> Endpoint:
    variable = f"the site's {VARIABLE_PREFIX}{named.name.upper()}_"
    return Endpoint(
        url=named.url,
        model=named.model,
        key=named.key,
        parameters=request_fields(named.parameters),
        concurrency=named.concurrency,
        timeout=named.timeout,
        retries=named.retries,
        controls=Controls(
            url=f"{variable}URL",
            model=f"{variable}MODEL",
            key=f"{variable}KEY",
            concurrency=f"{variable}CONCURRENCY",
            timeout=f"{variable}TIMEOUT",
            parameters=f"{variable}PARAMETERS",
            leaving_out='"{}": null',
            resuming="Retry asks only for what is lacking.",
        ),
    )
