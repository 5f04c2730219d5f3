"""`sciboard submit` against the site's own API."""

from datetime import timedelta

import httpx
import pytest
from click.testing import CliRunner
from django.utils import timezone

from sciboard.cli import main
from sciboard.competitions.creation import add_phase
from sciboard.submissions.models import Submission
from tests.support.builders import client_of, make_phase, make_team, member_of, prediction_bytes

pytestmark = pytest.mark.django_db
DAY = timedelta(days=1)


@pytest.fixture
def submit(monkeypatch, tmp_path):
    (file := tmp_path / "run.csv").write_bytes(prediction_bytes(5))

    def submit(team, *flags):
        client = client_of(member_of(team))

        def forward(transport, request):
            kind = request.headers.get("Content-Type", "")
            response = client.generic(request.method, request.url.raw_path.decode(), request.read(), kind)
            return httpx.Response(response.status_code, content=response.content)

        monkeypatch.setattr(httpx.HTTPTransport, "handle_request", forward)
        line = ["submit", str(file), "--url", "http://127.0.0.1", "--token", "t", *flags]
        return CliRunner().invoke(main, line, catch_exceptions=False)

    return submit


def test_a_later_deadline_makes_a_closed_phase_one_to_choose_from(submit):
    closed = make_phase(closes_at=timezone.now() - DAY)
    add_phase(split=closed.split, slug="after", actor=None)
    extended, other = make_team(closed, "Alpha"), make_team(closed, "Beta")
    extended.grants.create(phase=closed, closes_at=timezone.now() + DAY)
    asked = submit(extended)
    assert (asked.exit_code, "one of: test, after" in asked.stderr) == (2, True)
    assert "to task/after" in submit(other).stdout


def test_a_repeat_is_called_one(submit):
    team = make_team(make_phase(), "Alpha")
    assert "repeat" not in submit(team).stderr
    assert "repeat of your latest run" in submit(team, "--name", "Final").stderr
    assert Submission.objects.get().name == "Final"


def test_facts_are_sent_and_a_refused_one_is_named(submit):
    team = make_team(make_phase(), "Alpha")
    assert submit(team, "--fact", "open_weights").exit_code == 2
    refused = submit(team, "--fact", "open_weights=maybe")
    assert (refused.exit_code, "Give one of: yes, no." in refused.stderr) == (1, True)
    submit(team, "--fact", "open_weights=yes", "--fact", "model=@k=3")
    assert Submission.objects.get().facts == {"open_weights": "yes", "model": "@k=3"}
