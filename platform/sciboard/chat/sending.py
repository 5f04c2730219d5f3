"""Sending many requests at once, and stopping without losing a reply.

The event loop runs only while this waits. So the callbacks are plain code, which may use the database.
"""

import asyncio
import time
from collections.abc import Callable, Iterable
from itertools import islice

from sciboard.chat.client import Client
from sciboard.chat.endpoint import Endpoint
from sciboard.chat.replies import Reply
from sciboard.chat.requests import ReadImage, Request

_TICK_SECONDS = 1


def send_all(
    endpoint: Endpoint,
    requests: Iterable[Request],
    read_image: ReadImage,
    *,
    on_reply: Callable[[Request, Reply], None],
    on_tick: Callable[[], None],
    grace_seconds: float,
) -> None:
    """`on_tick` is called after each reply, and every second while none comes.

    An exception, also from a callback, stops the sending. It is raised once the pending replies have come,
    or after `grace_seconds`.
    """
    client, waiting = Client(endpoint), iter(requests)
    pending: dict[asyncio.Task[Reply], Request] = {}
    stops: list[Exception] = []
    deadline = float("inf")

    async def send(request: Request) -> Reply:
        messages = await asyncio.to_thread(request.messages, read_image)
        return await client.ask(messages, request.response_format)

    def pass_on(task: asyncio.Task[Reply]) -> None:
        on_reply(pending.pop(task), task.result())

    def noting_stop(step: Callable[..., None], *arguments: object) -> None:
        nonlocal deadline
        try:
            step(*arguments)
        except Exception as reason:
            stops.append(reason)
            deadline = min(deadline, time.monotonic() + grace_seconds)

    with asyncio.Runner() as runner:
        loop = runner.get_loop()
        try:
            while time.monotonic() < deadline:
                for request in () if stops else islice(waiting, endpoint.concurrency - len(pending)):
                    pending[loop.create_task(send(request))] = request
                if not pending:
                    break
                first = asyncio.wait(pending, timeout=_TICK_SECONDS, return_when=asyncio.FIRST_COMPLETED)
                loop.run_until_complete(first)
                for task in [task for task in pending if task.done()]:
                    noting_stop(pass_on, task)
                noting_stop(on_tick)
        finally:
            loop.run_until_complete(_drop(pending, client))
    if stops:
        raise stops[0]


async def _drop(pending: Iterable[asyncio.Task[Reply]], client: Client) -> None:
    for task in pending:
        task.cancel()
    await asyncio.gather(*pending, return_exceptions=True)
    await client.close()
