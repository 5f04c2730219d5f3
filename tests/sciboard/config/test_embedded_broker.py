import os
import signal
import socket
import threading

import pytest
from kombu import Connection
from sqlalchemy import NullPool, event

from sciboard.celery import app
from sciboard.config.embedded_broker import Transport


def connect(folder):
    return Connection(f"sqla+sqlite:///{folder}/broker", transport_options={"poolclass": NullPool})


def test_celery_uses_it():
    assert isinstance(app.connection_for_read().transport, Transport)


def test_a_process_forked_during_a_poll_can_use_sqlite(tmp_path):
    is_polling, is_forked = threading.Event(), threading.Event()

    def linger(connection, cursor, statement, *_):
        if statement.startswith("BEGIN IMMEDIATE") and not is_polling.is_set():
            is_polling.set()
            is_forked.wait(0.5)

    def poll():
        with connect(tmp_path) as connection:
            channel = connection.default_channel
            event.listen(channel.session.bind, "after_cursor_execute", linger)
            channel.basic_get("lane")

    connect(tmp_path).default_channel._put("lane", {"properties": {"delivery_tag": 1}})
    poller = threading.Thread(target=poll)
    poller.start()
    assert is_polling.wait(30)
    if not (child := os.fork()):
        try:
            signal.alarm(30)
            connect(tmp_path).default_channel._put("lane", "from the child")
        finally:
            os._exit(0)
    is_forked.set()
    poller.join()
    os.waitpid(child, 0)
    assert connect(tmp_path).default_channel._get("lane") == "from the child"


def test_waiting_for_a_message_ends_by_itself(tmp_path):
    with connect(tmp_path) as connection:
        connection.SimpleQueue("lane").consumer.consume()
        with pytest.raises(socket.timeout):
            connection.drain_events()
