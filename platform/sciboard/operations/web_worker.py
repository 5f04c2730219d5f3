"""A process of the web server: uvicorn's event loop under gunicorn, which no client can keep waiting."""

import asyncio
import resource
import signal
import socket
import struct
import sys
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from typing import Any

import httptools
import uvicorn
from django.conf import settings
from gunicorn.workers.base import Worker
from uvicorn.protocols.http.httptools_impl import HttpToolsProtocol

_MOST_HEADER_BYTES = 64 * 1024
_MOST_OPEN_FILES = 65_536
#: Linux's `struct tcp_info`, as far as `tcpi_last_data_recv`.
_TCP_INFO = struct.Struct("=52xI")


class _Parser(httptools.HttpRequestParser):
    """llhttp skips the body of a request that offers an upgrade, as those of `curl --http2` and Java do."""

    def __init__(self, protocol: "_Protocol") -> None:
        super().__init__(protocol)
        self.set_dangerous_leniencies(lenient_data_after_close=True)
        self._protocol = protocol

    def offers_upgrade(self) -> bool:
        return self.should_upgrade() and self.get_method() != b"CONNECT"

    def feed_data(self, data: Any) -> None:
        protocol = self._protocol
        try:
            super().feed_data(data)
        except httptools.HttpParserUpgrade as upgrade:
            if not self.offers_upgrade():
                raise
            lines = [b"%s %s HTTP/1.1" % (self.get_method(), protocol.url)]
            lines += [b"%s: %s" % header for header in protocol.headers if header[0] != b"upgrade"]
            protocol.parser = _Parser(protocol)
            protocol.parser.feed_data(b"\r\n".join([*lines, b"", data[upgrade.args[0] :]]))


class _Protocol(HttpToolsProtocol):
    """Drops a client that stalls over its headers or over reading, and says when a request was whole."""

    parser: _Parser
    _header_timer: asyncio.TimerHandle | None = None
    _header_bytes = 0

    def connection_made(self, transport: asyncio.Transport) -> None:  # type: ignore[override]
        super().connection_made(transport)
        self.parser = _Parser(self)
        self._socket = transport.get_extra_info("socket")
        if sys.platform == "linux":
            with suppress(OSError):
                self._socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_USER_TIMEOUT, 1000 * _silent_seconds())
        self._await_headers()

    def data_received(self, data: bytes) -> None:
        if self.cycle is None or self.cycle.response_complete:
            self._await_headers()
        super().data_received(data)
        if self._header_timer:
            self._header_bytes += len(data)
            if self._header_bytes > _MOST_HEADER_BYTES:
                self.send_400_response("The request's headers are too long.")

    def on_message_begin(self) -> None:
        super().on_message_begin()
        self._await_headers()

    def on_headers_complete(self) -> None:
        if self.parser.offers_upgrade():
            return
        self._stop_timer()
        if len(self.url) + sum(len(name) + len(value) for name, value in self.headers) > _MOST_HEADER_BYTES:
            raise ValueError("The headers are too long.")
        self.scope["state"]["transport"] = self.transport
        super().on_headers_complete()

    def on_message_complete(self) -> None:
        if self.parser.offers_upgrade():
            return
        if self.scope["method"] == "POST":
            self.scope["state"]["arrived_at"] = datetime.now(UTC) - self._since_last_byte()
        super().on_message_complete()

    def connection_lost(self, exc: Exception | None) -> None:
        self._stop_timer()
        super().connection_lost(exc)

    def _await_headers(self) -> None:
        self._header_timer = self._header_timer or self.loop.call_later(
            _silent_seconds(), self.transport.abort
        )

    def _stop_timer(self) -> None:
        if self._header_timer:
            self._header_timer.cancel()
        self._header_timer, self._header_bytes = None, 0

    def _since_last_byte(self) -> timedelta:
        """The kernel knows, however long this process was busy or was being restarted."""
        if sys.platform == "linux":
            with suppress(OSError):
                info = self._socket.getsockopt(socket.IPPROTO_TCP, socket.TCP_INFO, _TCP_INFO.size)
                return timedelta(milliseconds=_TCP_INFO.unpack(info)[0])
        return timedelta()


class WebWorker(Worker):  # type: ignore[misc]
    """Gunicorn imports it before the settings are read."""

    def init_signals(self) -> None:
        # uvicorn sets its own.
        for number in self.SIGNALS:
            signal.signal(number, signal.SIG_DFL)

    def run(self) -> None:
        from sciboard.operations.buffering import BufferingServer
        from sciboard.submissions.isolated_reading import start_fork_server

        _, most = resource.getrlimit(resource.RLIMIT_NOFILE)
        with suppress(ValueError):
            resource.setrlimit(resource.RLIMIT_NOFILE, (min(most, _MOST_OPEN_FILES), most))
        start_fork_server()
        config = uvicorn.Config(
            BufferingServer(self.wsgi),
            interface="asgi3",
            http=_Protocol,
            ws="none",
            lifespan="off",
            log_config=None,
            access_log=False,
            # `operations.proxy` decides whom to believe.
            proxy_headers=False,
            server_header=False,
            callback_notify=self._notify,
            timeout_notify=int(self.timeout),
            timeout_graceful_shutdown=self.cfg.graceful_timeout - 1,
        )
        sockets: list[Any] = [listener.sock for listener in self.sockets]
        uvicorn.Server(config).run(sockets)

    async def _notify(self) -> None:
        self.notify()


def _silent_seconds() -> int:
    return int(settings.SILENT_CLIENT_SECONDS)
