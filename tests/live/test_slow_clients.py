"""The real web server, against clients that are slow, silent or send too much."""

import hashlib
import json
import socket
import sqlite3
import time
from contextlib import ExitStack, closing
from datetime import UTC, datetime, timedelta
from http.client import HTTPResponse

import pytest

from tests.support.builders import gold_bytes, prediction_bytes
from tests.support.site import Site
from tests.support.slow_clients import SlowUpload, crowd

pytestmark = pytest.mark.live
UPLOAD = "/api/v1/competitions/task/phases/test/submissions"
MB = 2**20


@pytest.fixture(scope="module")
def running(tmp_path_factory):
    site = Site(
        tmp_path_factory.mktemp("site"),
        SCIBOARD_SILENT_CLIENT_SECONDS="4",
        SCIBOARD_MAX_UPLOAD_BYTES=str(8 * MB),
    )
    site.create("task", "verisciqa", gold_bytes())
    token = site.add_team("task", "Alpha")
    yield site.start("serve", "--no-worker"), token
    site.stop()
    assert "Traceback" not in site.log


def close_at(site, moment):
    with closing(sqlite3.connect(site.data / "sciboard.sqlite3", timeout=30)) as database, database:
        database.execute("UPDATE competitions_phase SET closes_at = ?", [moment and f"{moment:%F %T.%f}"])


def is_dropped(connection):
    try:
        return connection.recv(1) == b""
    except ConnectionResetError:
        return True


def test_slow_uploads_hold_up_nobody_and_only_the_silent_ones_are_dropped(running):
    site, token = running
    with (
        crowd(site, "task", token, 100) as uploads,
        socket.create_connection(("127.0.0.1", site.port), 60) as mute,
    ):
        assert site.http.get("/competitions/task/phases/test/").status_code == 200
        assert site.upload("task", token, prediction_bytes(7)).status_code == 202
        assert all(is_dropped(one) for one in (mute, *(upload.socket for upload in uploads[1::2])))
        trickling = uploads[0].socket.dup()
    with trickling, pytest.raises(BlockingIOError):
        trickling.setblocking(False)
        trickling.recv(1)


def test_an_upload_that_reached_the_machine_in_time_is_timely(running):
    site, token = running
    deadline = datetime.now(UTC) + timedelta(seconds=2)
    close_at(site, deadline)
    with ExitStack() as stack:
        stack.callback(close_at, site, None)
        with ExitStack() as paused:
            for process in site.processes("gunicorn"):
                process.suspend()
                paused.callback(process.resume)
            timely, late = (
                stack.enter_context(SlowUpload(site, "task", token, prediction_bytes(n))) for n in (1, 2)
            )
            timely.send()
            late.send(len(late.unsent) - 1)
            time.sleep((deadline - datetime.now(UTC)).total_seconds() + 0.5)
            late.send()
        assert (timely.status(), late.status()) == (202, 403)


def test_a_body_that_is_too_large_is_refused_with_its_reason(running):
    site, token = running
    with SlowUpload(site, "task", token, b"", stated_length=10**12) as upload:
        assert upload.status() == 413
    assert "SCIBOARD_MAX_UPLOAD_BYTES" in site.upload("task", token, bytes(9 * MB)).json()["detail"]
    assert site.upload("task", "no-token", bytes(4 * MB)).status_code == 401
    assert site.http.get("/", headers={"X-Long": "x" * 100_000}).status_code == 400


def test_a_large_body_of_unknown_length_arrives_whole(running):
    site, token = running
    rows = prediction_bytes(3).decode().splitlines()
    content = "".join(f"{row},{'x' * 400_000 if n else 'note'}\n" for n, row in enumerate(rows)).encode()
    form = site.http.build_request("POST", UPLOAD, files={"file": ("run", content)})
    headers = {"Authorization": f"Bearer {token}", "Content-Type": form.headers["Content-Type"]}
    response = site.http.post(UPLOAD, content=iter([form.read()]), headers=headers)
    assert response.json()["sha256"] == hashlib.sha256(content).hexdigest()


@pytest.mark.parametrize("is_in_one_packet", [True, False])
def test_an_upload_that_offers_http2_arrives_whole(running, is_in_one_packet):
    """As `curl --http2` and Java's client send it."""
    site, token = running
    content = prediction_bytes(4 + is_in_one_packet)
    form = site.http.build_request("POST", UPLOAD, files={"file": ("run", content)})
    head = (
        f"POST {UPLOAD} HTTP/1.1\r\nHost: localhost\r\nAuthorization: Bearer {token}\r\n"
        "Connection: Upgrade, HTTP2-Settings\r\nUpgrade: h2c\r\nHTTP2-Settings: AAMAAABk\r\n"
        f"Content-Type: {form.headers['Content-Type']}\r\nContent-Length: {len(form.read())}\r\n\r\n"
    ).encode()
    with socket.create_connection(("127.0.0.1", site.port), 60) as connection:
        for packet in [head + form.read()] if is_in_one_packet else [head, form.read()]:
            connection.sendall(packet)
            time.sleep(0.1)
        with HTTPResponse(connection) as response:
            response.begin()
            assert json.load(response)["sha256"] == hashlib.sha256(content).hexdigest()
