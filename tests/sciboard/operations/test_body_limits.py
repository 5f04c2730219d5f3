import io
from dataclasses import replace

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.test import Client
from django.test.client import BOUNDARY, MULTIPART_CONTENT, encode_multipart
from django.urls import reverse

from sciboard.submissions.models import Submission
from sciboard.web.uploads import ArrivalClock
from tests.support import builders as build

pytestmark = pytest.mark.django_db
UPLOAD = "/api/v1/competitions/task/phases/test/submissions"
MB = 2**20


@pytest.fixture
def phase():
    return build.make_phase()


@pytest.fixture
def member(phase):
    return build.client_of(build.member_of(build.make_team(phase, "Sample team A")))


@pytest.fixture
def stored(monkeypatch):
    """The pieces of files that reached the upload handlers."""
    pieces = []
    monkeypatch.setattr(ArrivalClock, "receive_data_chunk", lambda _, data, at: pieces.append(at) or data)
    return pieces


def post_chunked(client, url, stream):
    environ = {"wsgi.input": stream, "HTTP_TRANSFER_ENCODING": "chunked", "CONTENT_TYPE": MULTIPART_CONTENT}
    return client.generic("POST", url, **environ)


def form_with(content):
    return io.BytesIO(encode_multipart(BOUNDARY, {"file": io.BytesIO(content)}))


@pytest.mark.parametrize(
    ("url", "status"),
    [("/accounts/login/", 413), ("/", 413), ("/competitions/task/phases/test/submit/", 413), (UPLOAD, 401)],
)
def test_no_large_body_of_a_visitor_is_stored(stored, url, status):
    visitor = Client(enforce_csrf_checks=True)
    visitor.get("/accounts/login/")
    assert visitor.post(url, {"file": io.BytesIO(bytes(3 * MB))}).status_code == status
    assert post_chunked(visitor, url, form_with(bytes(3 * MB))).status_code == status
    assert stored == []


def test_a_chunked_upload_counts_like_any_other(member):
    content = build.prediction_bytes(7)
    assert post_chunked(member, UPLOAD, form_with(content)).status_code == 202
    assert Submission.objects.get().size == len(content)


def test_a_chunked_upload_without_end_is_cut_off(member, settings, stored, monkeypatch):
    class Endless(io.RawIOBase):
        given = 0

        def read(self, size):
            self.given += size
            return bytes(size)

    monkeypatch.setattr("sciboard.operations.body_limits._OVERSIZED_DRAIN_SECONDS", 0)
    settings.LIMITS, stream = replace(settings.LIMITS, upload_bytes=MB), Endless()
    answer = post_chunked(member, UPLOAD, stream)
    assert (answer.status_code, stored) == (413, [])
    assert "SCIBOARD_MAX_UPLOAD_BYTES" in answer.json()["detail"]
    assert stream.given < 1.2 * MB


def test_only_organizers_may_send_a_data_set(phase, member, settings):
    settings.LIMITS = replace(settings.LIMITS, upload_bytes=1000)
    url = reverse("organize_split", args=["task", phase.split_id])
    clients = member, build.client_of(build.make_organizer(phase))
    assert [client.post(url, {"images": io.BytesIO(bytes(MB))}).status_code for client in clients] == [
        413,
        302,
    ]


@pytest.mark.parametrize(
    "form",
    [
        {"file": [SimpleUploadedFile("run.csv", b"x") for _ in range(6)]},
        {"name": ["x"] * 2000},
        {"description": "x" * 3 * MB},
    ],
    ids=["files", "fields", "text"],
)
def test_a_form_with_too_much_in_it_names_the_limits(member, form):
    answer = member.post(UPLOAD, form)
    assert answer.status_code == 413
    assert answer.json()["detail"] == "A form may have 5 files, 1,000 fields and 2.5 MB of text."


@pytest.mark.parametrize("parameter", ["filename*=bogus''%41", "filename*=utf-7''%2B2AA-"])
def test_a_part_in_an_odd_encoding_is_refused(member, parameter):
    body = f'--x\r\nContent-Disposition: form-data; name="file"; {parameter}\r\n\r\nid\r\n--x--\r\n'
    assert member.generic("POST", UPLOAD, body, "multipart/form-data; boundary=x").status_code in {400, 422}
