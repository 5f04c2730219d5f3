"""A job's journal, in the database, since its next attempt may be on another machine."""

import hashlib
import json
from collections.abc import Collection, Mapping
from typing import Any

from sciboard.chat.models import StoredReply
from sciboard.chat.replies import Reply
from sciboard.chat.requests import Request
from sciboard.competitions.models import Split
from sciboard.jobs.models import Job

_KEYS_IN_A_QUERY = 500


class StoredJournal:
    """Without a job, it serves all of a split's jobs that have the same settings."""

    def __init__(self, split: Split, job: Job | None, settings: Mapping[str, Any]) -> None:
        self._owners = {"split_id": split.pk, "job_id": job and job.pk}
        # A model that has moved to another address is still the same.
        self._name = [self._owners, {**settings, "api_url": None}]

    def __str__(self) -> str:
        return "the database"

    def replies_to(self, requests: Collection[Request]) -> dict[str, Reply]:
        keys = {self._sha256(one): one.key for one in requests}
        wanted, found = list(keys), dict[str, Reply]()
        for start in range(0, len(wanted), _KEYS_IN_A_QUERY):
            rows = StoredReply.objects.filter(sha256__in=wanted[start : start + _KEYS_IN_A_QUERY])
            found |= {keys[row.sha256]: _reply_in(row) for row in rows}
        return found

    def record(self, request: Request, reply: Reply) -> Reply:
        """Where two jobs have asked at once, the first reply counts for both."""
        if not reply.is_from_model:
            return reply
        fields = {**self._owners, "reply": json.dumps(reply.model_dump(exclude={"raw"}))}
        return _reply_in(StoredReply.objects.get_or_create(sha256=self._sha256(request), defaults=fields)[0])

    def _sha256(self, request: Request) -> str:
        named = json.dumps([*self._name, request.key, request.digest], sort_keys=True)
        return hashlib.sha256(named.encode()).hexdigest()


def _reply_in(row: StoredReply) -> Reply:
    return Reply.model_validate(json.loads(row.reply))
