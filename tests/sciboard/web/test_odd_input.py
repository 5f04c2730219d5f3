"""Most of this can fail only on PostgreSQL: see TEST_DATABASE_URL."""

import io
import re

import pytest
from django.core.handlers.wsgi import WSGIRequest
from django.db import transaction
from django.test import Client, RequestFactory

from sciboard.accounts.models import User
from sciboard.web.charsets import reading_utf8
from tests.access.test_access import addresses
from tests.access.world import World
from tests.support import builders as build

pytestmark = pytest.mark.django_db
HUGE = str(10**30)
FIELDS = ["a", "b", "breakdown", "email", "id", "next", "page", "q", "restore", "result", "run", "terms"]


@pytest.mark.slow
def test_no_route_fails_on_nul_or_a_huge_number():
    world = World()
    client = world.clients["organizer"]
    client.raise_request_exception = False
    failed = []
    for name, address in addresses(world):
        if not address.endswith("?") or name.startswith(("admin:", "account_logout")):
            continue
        path = address.removesuffix("?")
        spoiled = {re.sub(r"(?<=/)\d+\b", HUGE, path), re.sub(r"(?<=\w)(?=/?$)", "%00", path)} - {path}
        answers = [client.get(one) for one in spoiled]
        for value in ("a\0b", HUGE):
            fields = dict.fromkeys(FIELDS, value)
            # Undone, so that later routes still find what this one would remove.
            with transaction.atomic():
                answers += [client.get(path, fields), client.post(path, fields)]
                transaction.set_rollback(True)
        failed += [answer.request for answer in answers if answer.status_code in {400, 500}]
    assert failed == []


def test_nul_in_a_form_is_stored_as_a_mark():
    phase = build.make_phase()
    member = build.client_of(build.member_of(build.make_team(phase, "Sample team A")))
    form = {"file": io.BytesIO(build.prediction_bytes(1)), "description": "a\0b"}
    assert member.post(build.api_url(phase, "submissions"), form).json()["description"] == "a\ufffdb"


def test_nul_in_a_cookie_signs_nobody_in():
    assert Client().get("/accounts/tokens/", HTTP_COOKIE=r'sessionid="abcdefgh\000"').status_code == 302


def test_a_number_that_the_database_refuses_is_a_bad_request():
    staff = build.client_of(User.objects.create_superuser("staff@example.org"))
    assert staff.get(f"/admin/accounts/user/?id__in={HUGE}").status_code in {200, 400}


@pytest.mark.parametrize("parameter", ["charset=utf-7", "charset=hex", "charset*=bogus''%41"])
def test_a_request_cannot_choose_a_codec_that_makes_surrogates_or_fails(parameter):
    environ = RequestFactory().get("/?q=%2B2AA-%ED%A0%80").environ
    environ["CONTENT_TYPE"] = f'multipart/form-data; {parameter}; boundary="a;b"'
    request = reading_utf8(lambda environ, _: WSGIRequest(environ))(environ, None)
    assert request.GET["q"] == "+2AA-\ufffd\ufffd\ufffd"
    assert request.content_params == {"boundary": "a;b"}
