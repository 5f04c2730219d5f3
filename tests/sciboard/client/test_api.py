"""The client for programs, against the site's own API."""

import httpx
import pytest

from sciboard.client import Client, SiteRefused
from sciboard.competitions.creation import add_phase
from tests.support.builders import client_of, make_phase, make_team, member_of, prediction_bytes, work

pytestmark = pytest.mark.django_db


@pytest.fixture
def phase(monkeypatch):
    phase = make_phase()
    member = client_of(member_of(make_team(phase, "Alpha")))

    def forward(transport, request):
        assert request.headers["Authorization"] == "Bearer sb_1"
        kind = request.headers.get("Content-Type", "")
        response = member.generic(request.method, request.url.raw_path.decode(), request.read(), kind)
        return httpx.Response(response.status_code, content=response.content)

    monkeypatch.setattr(httpx.HTTPTransport, "handle_request", forward)
    monkeypatch.setattr("time.sleep", lambda _: work())
    monkeypatch.setenv("SCIBOARD_URL", "http://127.0.0.1")
    monkeypatch.setenv("SCIBOARD_TOKEN", "sb_1")
    return phase


def test_from_a_check_to_a_rank(phase, tmp_path):
    (file := tmp_path / "run.csv").write_bytes(prediction_bytes(7))
    with Client() as client:
        assert client.check(file)["predicted"] == 10
        run = client.submit(str(file), wait=True, name="First", facts={"open_weights": "yes"})
        assert (run["status"], run["name"], run["metrics"]["accuracy"]) == ("scored", "First", 0.7)
        assert [(row["rank"], row["name"]) for row in client.leaderboard()["rows"]] == [(1, "Alpha")]
        assert client.leaderboard(facts={"open_weights": "no"})["rows"] == []


def test_errors_name_their_cause(phase, tmp_path):
    (file := tmp_path / "run.csv").write_bytes(prediction_bytes(1, items=3))
    add_phase(split=phase.split, slug="after", actor=None)
    with pytest.raises(ValueError, match="starting with https://"):
        Client("tasks.example.org")
    with pytest.raises(ValueError, match="Give `phase`, as one of: test, after"):
        Client().submit(file)
    with pytest.raises(SiteRefused, match="q3") as refusal:
        Client(phase="test").submit(file)
    assert refusal.value.status == 422
