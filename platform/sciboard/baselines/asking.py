"""Putting many questions to an endpoint at once, and stopping without losing a reply."""

import asyncio
import signal
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field

from openai import AsyncOpenAI

from sciboard.baselines.endpoint import Endpoint
from sciboard.baselines.faults import check_parameters
from sciboard.baselines.journal import Journal
from sciboard.baselines.replies import Outcome, Reply
from sciboard.baselines.task import Question, ReadImage
from sciboard.errors import Declined
from scoring import Refusal

#: After this many items in a row, the fault is taken to lie with the endpoint and not with them.
_MOST_MISSES = 8


@dataclass(kw_only=True)
class Asking:
    endpoint: Endpoint
    journal: Journal
    read_image: ReadImage
    concurrency: int
    never_gives_up: bool
    on_reply: Callable[[], None]
    warn: Callable[[str], None]
    _stop: Exception | None = field(default=None, init=False)
    _misses: int = field(default=0, init=False)

    def ask_all(self, questions: Sequence[Question]) -> None:
        """Whatever stops the run, the pending requests are awaited and recorded first."""
        with self._stopping_on_signals():
            asyncio.run(self._ask_concurrently(iter(questions)))
        if self._stop:
            raise self._stop

    async def _ask_concurrently(self, questions: Iterator[Question]) -> None:
        async with self.endpoint.client() as client:
            await asyncio.gather(*(self._work(client, questions) for _ in range(self.concurrency)))

    async def _work(self, client: AsyncOpenAI, questions: Iterator[Question]) -> None:
        while not self._stop and (question := next(questions, None)):
            try:
                messages = await asyncio.to_thread(question.messages, self.read_image)
                reply = await self.endpoint.ask(client, messages)
                self.journal.record(question, reply)
                self.on_reply()
                # One reply from the model proves that the parameters are not at fault.
                if reply.outcome == Outcome.REJECTED and not self.journal.model_has_replied:
                    check_parameters(reply.text, self.endpoint.parameters)
                self._stop_after_repeated_failures(reply)
            except (Declined, Refusal, OSError) as reason:
                self._stop = self._stop or reason

    def _stop_after_repeated_failures(self, reply: Reply) -> None:
        is_miss = reply.outcome == Outcome.FAILED or not self.journal.model_has_replied
        self._misses = self._misses + 1 if is_miss else 0
        if self._misses >= _MOST_MISSES and not self.never_gives_up:
            what = f"{_MOST_MISSES} items in a row got no reply from the model (--allow-failed keeps going)."
            raise Declined(f"{what}\n{reply.text}")

    @contextmanager
    def _stopping_on_signals(self) -> Iterator[None]:
        def interrupt(*_: object) -> None:
            if self._stop:
                raise KeyboardInterrupt
            self._stop = Declined("Interrupted. Run the same command to resume.")
            self.warn("Waiting for the pending replies. Press Ctrl-C again to drop them.")

        handlers = {number: signal.signal(number, interrupt) for number in (signal.SIGINT, signal.SIGTERM)}
        try:
            yield
        finally:
            for number, handler in handlers.items():
                signal.signal(number, handler)
