"""Runs the WSGI application in threads, and lets no thread wait for a client.

A request's body is set aside until it is whole. A response is sent while its thread does other work.
"""

import asyncio
import io
import sys
import time
from collections.abc import AsyncIterator, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import asynccontextmanager, suppress
from tempfile import SpooledTemporaryFile
from typing import IO, Any
from urllib.parse import unquote_to_bytes
from weakref import WeakValueDictionary
from wsgiref.types import WSGIApplication, WSGIEnvironment

from django.conf import settings

from sciboard.operations import body_limits
from sciboard.submissions.checking import longest_wait_for_turn
from sciboard.web.uploads import ARRIVAL, WAIT_FOR_TURN

#: Apart, so that neither files being checked nor downloads being built can hold up pages.
_THREADS = {"pages": 8, "uploads": 6, "lists": 3, "zips": 3}
_POOLS_BY_ENDING = {".zip": "zips", "/inputs.json": "lists", "/template.csv": "lists"}
_IN_MEMORY_BYTES = 256 * 1024
_PIECE_BYTES = 256 * 1024

Scope = dict[str, Any]


class _Unwritten(io.RawIOBase):
    """A body that could not be set aside. Reading it fails in the same way, where Django can say why."""

    def __init__(self, error: OSError) -> None:
        self._error = error

    def readinto(self, _: object) -> int:
        raise self._error


class BufferingServer:
    def __init__(self, application: WSGIApplication) -> None:
        self._application = application
        self._pools = {name: ThreadPoolExecutor(count, name) for name, count in _THREADS.items()}
        self._turns = WeakValueDictionary[int, asyncio.Lock]()

    async def __call__(self, scope: Scope, receive: Any, send: Any) -> None:
        environ, transport = _environ(scope), scope["state"]["transport"]
        is_upload = environ.get("CONTENT_TYPE", "").lower().startswith("multipart/")
        by_path = (pool for ending, pool in _POOLS_BY_ENDING.items() if scope["path"].endswith(ending))
        pool = self._pools["uploads" if is_upload else next(by_path, "pages")]
        with SpooledTemporaryFile(_IN_MEMORY_BYTES) as body:
            try:
                is_whole = await _receive_body(environ, receive, body)
            except (TimeoutError, ConnectionError):
                transport.abort()
                # Lets uvicorn learn that no response is owed.
                await receive()
                return
            environ[ARRIVAL] = scope["state"].get("arrived_at")
            response = _Response(pool)
            async with self._turn_of_sender(environ, is_upload=is_upload):
                await response.start(self._application, environ)
        try:
            headers = response.headers if is_whole else [*response.headers, (b"connection", b"close")]
            await send({"type": "http.response.start", "status": response.status, "headers": headers})
            while True:
                await send(
                    {"type": "http.response.body", "body": response.piece, "more_body": response.has_more}
                )
                if not response.has_more or transport.is_closing():
                    break
                await response.advance()
        finally:
            await response.close()

    @asynccontextmanager
    async def _turn_of_sender(self, environ: WSGIEnvironment, *, is_upload: bool) -> AsyncIterator[None]:
        """An account's files are checked one at a time. Here the others can wait without holding a thread."""
        sender = await asyncio.to_thread(body_limits.account_of_sender, environ) if is_upload else None
        if sender is None:
            yield
            return
        turn, started, has_turn = self._turns.setdefault(sender, asyncio.Lock()), time.monotonic(), False
        with suppress(TimeoutError):
            async with asyncio.timeout(longest_wait_for_turn()):
                has_turn = await turn.acquire()
        environ[WAIT_FOR_TURN] = time.monotonic() - started
        try:
            yield
        finally:
            if has_turn:
                turn.release()


class _Response:
    """Each piece is made in a thread. Most responses have only one."""

    def __init__(self, pool: ThreadPoolExecutor) -> None:
        self.status, self.piece, self.has_more = 500, b"", False
        self.headers: list[tuple[bytes, bytes]] = []
        self._pool = pool

    async def start(self, application: WSGIApplication, environ: WSGIEnvironment) -> None:
        await asyncio.wrap_future(self._pool.submit(self._start, application, environ))

    async def advance(self) -> None:
        await asyncio.wrap_future(self._pool.submit(self._advance))

    async def close(self) -> None:
        if self.has_more:
            await asyncio.wrap_future(self._pool.submit(self._content.close))

    def _start(self, application: WSGIApplication, environ: WSGIEnvironment) -> None:
        self._content: Any = application(environ, self._start_response)
        self._chunks: Iterator[bytes] = iter(self._content)
        self._advance()

    def _start_response(self, status: str, headers: list[tuple[str, str]], *_: object) -> Any:
        self.status = int(status[:3])
        self.headers = [(name.encode("latin-1"), value.strip().encode("latin-1")) for name, value in headers]

    def _advance(self) -> None:
        piece, self.has_more = bytearray(), False
        try:
            for chunk in self._chunks:
                piece += chunk
                if len(piece) >= _PIECE_BYTES:
                    self.has_more = True
                    break
        finally:
            if not self.has_more:
                self._content.close()
        self.piece = bytes(piece)


def _environ(scope: Scope) -> WSGIEnvironment:
    environ: WSGIEnvironment = {
        "REQUEST_METHOD": scope["method"],
        "SCRIPT_NAME": "",
        "PATH_INFO": unquote_to_bytes(scope["raw_path"]).decode("latin-1"),
        "QUERY_STRING": scope["query_string"].decode("latin-1"),
        "SERVER_PROTOCOL": f"HTTP/{scope['http_version']}",
        "SERVER_NAME": scope["server"][0],
        "SERVER_PORT": str(scope["server"][1]),
        "REMOTE_ADDR": (scope["client"] or [""])[0],
        "wsgi.url_scheme": "http",
        "wsgi.input": io.BytesIO(),
        "wsgi.errors": sys.stderr,
    }
    for raw_name, value in scope["headers"]:
        # With an underscore, a client's header would pass for one that a proxy has set.
        if b"_" not in raw_name:
            name = raw_name.decode("latin-1").upper().replace("-", "_")
            name = name if name in {"CONTENT_LENGTH", "CONTENT_TYPE"} else f"HTTP_{name}"
            earlier = environ[name] + ("; " if name == "HTTP_COOKIE" else ",") if name in environ else ""
            environ[name] = earlier + value.decode("latin-1")
    environ.pop("HTTP_TRANSFER_ENCODING", None)
    return environ


async def _receive_body(environ: WSGIEnvironment, receive: Any, body: IO[bytes]) -> bool:
    """False if it was cut short. The application then sees why, and refuses it."""
    length, limit, has_asked = int(environ.get("CONTENT_LENGTH") or 0), body_limits.most_from_anybody(), False
    has_more = True
    while True:
        if length > limit and not has_asked:
            limit, has_asked = await asyncio.to_thread(body_limits.most_from_sender, environ), True
        if length > limit or not has_more:
            break
        piece, has_more = await _next_piece(receive)
        try:
            body.write(piece)
            body.flush()
        except OSError as error:
            environ["wsgi.input"], limit, has_asked = _Unwritten(error), -1, True
            length = max(length, len(piece))
        else:
            length = max(length, body.tell())
    environ["CONTENT_LENGTH"] = str(length or "")
    if length <= limit:
        body.seek(0)
        environ["wsgi.input"] = body
        return True
    # Many clients read no response until they have sent everything.
    with suppress(TimeoutError):
        async with asyncio.timeout(body_limits.drain_seconds(length)):
            while has_more:
                _, has_more = await _next_piece(receive)
    return False


async def _next_piece(receive: Any) -> tuple[bytes, bool]:
    async with asyncio.timeout(settings.SILENT_CLIENT_SECONDS):
        message = await receive()
    if message["type"] != "http.request":
        raise ConnectionError
    return message["body"], message["more_body"]
