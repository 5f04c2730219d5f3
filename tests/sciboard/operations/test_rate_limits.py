import io
import multiprocessing
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor

import pytest
from django.core.cache import cache
from django.db import connection
from django.test import Client
from django.test.utils import CaptureQueriesContext

from sciboard.accounts.models import User
from sciboard.operations import rate_counts
from sciboard.operations.rate_counts import spend
from sciboard.settings import RATE_LIMITS as DEFAULTS
from sciboard.submissions.models import Submission
from tests.support import builders as build

pytestmark = pytest.mark.django_db
PASSWORD = "a long enough phrase"


class Clock:
    seconds = 1_800_000_000

    def time_ns(self):
        return self.seconds * 10**9


@pytest.fixture(autouse=True)
def clock(settings, tmp_path, monkeypatch):
    """Fresh counts under the default limits, and time that stands still."""
    settings.DATA_DIR, settings.RATE_LIMITS = tmp_path, dict(DEFAULTS)
    monkeypatch.setattr(rate_counts, "time", Clock())
    return rate_counts.time


def allowed(requests, limit="test", caller="a", per_minute=100):
    with ThreadPoolExecutor(8) as threads:
        waits = threads.map(lambda _: spend(limit, caller, per_minute=per_minute), range(requests))
    return list(waits).count(0)


def sign_in(email, password, **extra):
    return Client().post("/accounts/login/", {"login": email, "password": password}, **extra)


@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_the_count_is_exact_across_processes_and_threads():
    with ProcessPoolExecutor(4, multiprocessing.get_context("fork")) as processes:
        assert sum(processes.map(allowed, [100] * 4)) == 100


def test_an_grant_comes_back_evenly_and_refusals_cost_nothing(clock):
    assert allowed(50, per_minute=6) == 6
    assert spend("test", "a", per_minute=6) == 10
    clock.seconds += 20
    assert allowed(50, per_minute=6) == 2
    clock.seconds -= 3600
    assert allowed(50, per_minute=6) == 6


def test_a_count_that_cannot_be_written_refuses_nobody(settings, tmp_path):
    settings.DATA_DIR = tmp_path / "absent"
    assert allowed(3, per_minute=1) == 3


@pytest.mark.parametrize(
    ("limit", "requests"),
    [("sign_ins", 150), ("sign_ups", 100), ("uploads", 200), ("api", 3000), ("anonymous_api", 300 * 60)],
)
def test_a_minute_of_honest_use_fits_even_at_once(limit, requests):
    assert not any(spend(limit, "a", per_minute=DEFAULTS[limit]) for _ in range(requests))


@pytest.mark.parametrize(
    ("limit", "page"), [("sign_ins", "login"), ("sign_ups", "signup"), ("resets", "password/reset")]
)
def test_account_forms_are_limited_by_network(settings, client, limit, page):
    settings.RATE_LIMITS[limit], url = 2, f"/accounts/{page}/"
    addresses = ["2001:db8::1", "2001:db8::2", "2001:db8::3", "2001:db8:1::1", "192.0.2.1"]
    answers = [client.post(url, REMOTE_ADDR=address) for address in addresses]
    assert [answer.status_code for answer in answers] == [200, 200, 429, 200, 200]
    assert answers[2]["Retry-After"] == "30"
    assert client.get(url, REMOTE_ADDR=addresses[0]).status_code == 200


def test_a_workshop_signs_up_mistypes_and_signs_in_from_one_address():
    for number in range(35):
        email = f"guest{number}@example.org"
        form = {"email": email, "password1": PASSWORD, "password2": PASSWORD}
        answers = Client().post("/accounts/signup/", form), sign_in(email, "typo"), sign_in(email, PASSWORD)
        assert [answer.status_code for answer in answers] == [302, 200, 302]


def test_wrong_passwords_are_counted_by_account_and_not_crowded_out():
    email = User.objects.create_user("a@example.org", PASSWORD).email
    assert {sign_in(email, "guess", REMOTE_ADDR=f"192.0.2.{n}").status_code for n in range(10)} == {200}
    # Django's default would now drop a third of the cache.
    cache.set_many({f"other-{number}": 1 for number in range(400)})
    refused = sign_in(email, PASSWORD)
    assert (refused.status_code, refused["Retry-After"]) == (429, "300")


def test_an_address_gets_few_reset_mails(client):
    form = {"email": build.make_user().email}
    answers = [client.post("/accounts/password/reset/", form) for _ in range(6)]
    assert [answer.status_code for answer in answers] == [302] * 5 + [429]
    assert answers[-1]["Retry-After"] == "60"


def test_page_api_and_check_share_an_accounts_uploads(settings):
    settings.RATE_LIMITS["uploads"], phase = 3, build.make_phase()
    client, rival = (build.client_of(build.member_of(build.make_team(phase, name))) for name in "AB")
    urls = [
        "/competitions/task/phases/test/submit/",
        build.api_url(phase, "check"),
        build.api_url(phase, "submissions"),
    ]

    def send(client, right):
        files = (io.BytesIO(build.prediction_bytes(right + number)) for number in range(3))
        return [client.post(url, {"file": file}) for url, file in zip(urls, files, strict=True)]

    assert [answer.status_code for answer in send(client, 0)] == [302, 200, 202]
    refused = send(client, 3)
    assert [(answer.status_code, answer["Retry-After"]) for answer in refused] == [(429, "20")] * 3
    assert refused[2].json()["detail"].startswith("Rate limit")
    assert "quota" not in refused[2].json()["detail"]
    assert Submission.objects.count() == 2
    assert [answer.status_code for answer in send(rival, 0)] == [302, 200, 202]


def test_the_api_counts_accounts_and_visitors_apart_and_writes_to_no_database(settings):
    settings.RATE_LIMITS |= {"api": 2, "anonymous_api": 1}
    url, member = build.api_url(build.make_phase(), "leaderboard"), build.client_of(build.make_user())
    guesser = Client(headers={"Authorization": "Bearer wrong"})
    with CaptureQueriesContext(connection) as queries:
        statuses = [client.get(url).status_code for client in (Client(), Client(), guesser, *[member] * 3)]
    assert statuses == [200, 429, 429, 200, 200, 429]
    assert {query["sql"].split()[0] for query in queries} == {"SELECT"}
