import signal
import threading

import pytest

from sciboard.chat import sending
from sciboard.chat.endpoint import Endpoint
from sciboard.chat.requests import Request, no_images
from scoring.prompts import Prompt
from tests.support.chat_server import says


def test_a_slow_reply_is_no_silence_and_a_stop_waits_only_for_its_grace(server, monkeypatch):
    monkeypatch.setattr(sending, "_TICK_SECONDS", 0.01)
    limits = {"concurrency": 2, "timeout": 30, "retries": 0}
    endpoint = Endpoint(url=server.url, model="m", key="", parameters={}, controls=None, **limits)
    stopped, replies, handlers = threading.Event(), {}, []
    server.script = {"slow": [lambda _: stopped.wait(30) and says("late")], "hung": [server.hang]}

    def tick():
        handlers.append(signal.getsignal(signal.SIGINT))
        if len(handlers) > 3 and len(server.requests) == 2:
            stopped.set()
            raise InterruptedError

    with pytest.raises(InterruptedError):
        sending.send_all(
            endpoint,
            [Request.about(text, Prompt(text)) for text in ("slow", "hung", "never sent")],
            no_images,
            on_reply=lambda request, reply: replies.update({request.item_id: reply.text}),
            on_tick=tick,
            grace_seconds=2,
        )
    assert (replies, len(server.requests)) == ({"slow": "late"}, 2)
    assert set(handlers) == {signal.getsignal(signal.SIGINT)}
