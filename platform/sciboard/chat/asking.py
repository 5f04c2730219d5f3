"""From requests to their replies: resuming, counting, and knowing when to give up."""

from collections import Counter
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from sciboard.chat.endpoint import Endpoint
from sciboard.chat.faults import check_parameters
from sciboard.chat.journal import Journal, OpenJournal
from sciboard.chat.replies import Outcome, Reply, count_outcomes, count_tokens
from sciboard.chat.requests import ReadImage, Request, no_images
from sciboard.errors import Declined
from scoring.benchmark import Progress
from scoring.reading.findings import first_few

#: After this many requests in a row, the fault is taken to lie with the endpoint and not with them.
_MOST_MISSES = 8


@dataclass(frozen=True, kw_only=True)
class Asker:
    endpoint: Endpoint
    open_journal: OpenJournal
    #: Called at least every second while requests are under way. It stops them by raising.
    progress: Progress
    warn: Callable[[str], None]
    #: Told the number of requests before the first, and the counts of replies and tokens however they end.
    report: Callable[[str], None]
    #: Whether a request that got no reply is returned as failed. Otherwise it is an error.
    allows_failed: bool = False
    #: Whether it goes on after many failures in a row.
    never_gives_up: bool = False
    #: Set for requests that follow up on replies, whose faults therefore are their own.
    model_has_replied: bool = False
    #: How long a stop waits for the pending replies.
    grace_seconds: float = float("inf")

    def ask(
        self, requests: Collection[Request], settings: Mapping[str, Any], read_image: ReadImage = no_images
    ) -> dict[str, Reply]:
        """A reply for each request's key, or raise `Declined`. Only those that the journal lacks are sent.

        `settings` are what the requests were made with. A journal never mixes different ones.
        """
        if not requests:
            self.report("Requests to send: 0.")
            return {}
        endpoint = self.endpoint
        own = {"model": endpoint.model, "api_url": endpoint.url.rstrip("/")}
        with self.open_journal({**own, **settings, "parameters": dict(endpoint.parameters)}) as journal:
            batch = _Batch(self, journal, requests)
            try:
                batch.complete(read_image)
            finally:
                if replies := batch.replies.values():
                    self.report(f"{count_outcomes(replies)} {count_tokens(replies)} They are in {journal}.")
        self._check([(one, batch.replies[one.key]) for one in requests])
        return batch.replies

    def _check(self, asked: Sequence[tuple[Request, Reply]]) -> None:
        def ending_in(outcome: Outcome) -> dict[str, str]:
            return {request.item_id: reply.text for request, reply in asked if reply.outcome == outcome}

        if not (self.model_has_replied or any(reply.is_from_model for _, reply in asked)):
            raise Declined(f"No item got a reply from the model.\n{asked[0][1].text}")
        if rejected := ending_in(Outcome.REJECTED):
            self.warn(f"The endpoint rejected {first_few(list(rejected))}. {next(iter(rejected.values()))}")
        if endings := Counter(one.finish_reason for _, one in asked if one.outcome == Outcome.CUT_OFF):
            counts = ", ".join(f"{number:,} {reason!r:.40}" for reason, number in endings.most_common())
            self.warn(f"Replies that were cut off are not used. By finish_reason: {counts}.")
        if (failed := ending_in(Outcome.FAILED)) and not self.allows_failed:
            what = f"Items without a reply: {len(failed):,} ({first_few(list(failed))})."
            advice = f"{self.endpoint.controls.resuming} {self.endpoint.controls.skipping}".strip()
            raise Declined(f"{what} {advice}\n{next(iter(failed.values()))}")


class _Batch:
    def __init__(self, asker: Asker, journal: Journal, requests: Collection[Request]) -> None:
        self._asker, self._journal, self._requests = asker, journal, requests
        self.replies = journal.replies_to(requests)
        self._model_has_replied = asker.model_has_replied or bool(self.replies)
        self._misses = 0

    def complete(self, read_image: ReadImage) -> None:
        asker = self._asker
        pending = [one for one in self._requests if one.key not in self.replies]
        if self.replies:
            asker.report(f"Replies reused from {self._journal}: {len(self.replies):,}.")
        asker.report(f"Requests to send: {len(pending):,}.")
        if not pending:
            return
        self._show_progress()
        # Only now, so that the web process, which declares and queues jobs, never imports `openai`.
        from sciboard.chat.sending import send_all

        send_all(
            asker.endpoint,
            pending,
            read_image,
            on_reply=self._take,
            on_tick=self._show_progress,
            grace_seconds=asker.grace_seconds,
        )

    def _show_progress(self) -> None:
        self._asker.progress(f"Asking {self._asker.endpoint.model}", len(self.replies), len(self._requests))

    def _take(self, request: Request, reply: Reply) -> None:
        endpoint = self._asker.endpoint
        self.replies[request.key] = self._journal.record(request, reply)
        self._model_has_replied |= reply.is_from_model
        # One reply from the model proves that the parameters are not at fault.
        if reply.outcome == Outcome.REJECTED and not self._model_has_replied:
            check_parameters(reply.text, endpoint.parameters, endpoint.controls)
        is_miss = reply.outcome == Outcome.FAILED or not self._model_has_replied
        self._misses = self._misses + 1 if is_miss else 0
        if self._misses >= _MOST_MISSES and not self._asker.never_gives_up:
            what = f"{_MOST_MISSES} items in a row got no reply from the model. {endpoint.controls.skipping}"
            raise Declined(f"{what.strip()}\n{reply.text}")
