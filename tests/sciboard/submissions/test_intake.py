import io
from dataclasses import replace
from datetime import UTC, datetime, timedelta

import pytest
from django.core.files.storage import default_storage
from django.test import Client

from sciboard.competitions.creation import add_phase, add_split, read_split
from sciboard.errors import NotAllowed
from sciboard.submissions.models import Submission
from tests.support.builders import (
    api_url,
    client_of,
    gold_bytes,
    make_phase,
    make_team,
    make_user,
    member_of,
    prediction_bytes,
    send,
    work,
)

pytestmark = pytest.mark.django_db
DEADLINE = datetime(2025, 5, 1, 12, tzinfo=UTC)


@pytest.fixture
def phase():
    return make_phase()


@pytest.fixture
def member(phase):
    return client_of(member_of(make_team(phase, "Alpha")))


def post(client, phase, content, **details):
    file = io.BytesIO(content)
    file.name = "run.csv"
    return client.post(api_url(phase, "submissions"), {"file": file, **details})


def stored_files(settings):
    return {path for path in settings.MEDIA_ROOT.rglob("*") if path.is_file()}


def test_an_upload_is_stored_unchanged_and_then_scored(phase, member):
    content = b"\xef\xbb\xbf" + prediction_bytes(7).replace(b"\n", b"\r\n")
    answer = post(member, phase, content)
    assert (answer.status_code, answer.json()["status"]) == (202, "queued")
    submission = Submission.objects.get()
    assert default_storage.open(submission.file).read() == content
    assert member.get(f"/submissions/{submission.pk}/file").getvalue() == content

    work()
    result = member.get(f"/api/v1/submissions/{submission.pk}").json()
    assert (result["status"], result["metrics"]) == ("scored", {"accuracy": 0.7})


def test_a_refused_file_lists_every_problem_and_leaves_nothing(phase, member, settings):
    before = stored_files(settings)
    answer = post(member, phase, b"id,prediction\nq0,A\nq0,B\n")
    assert answer.status_code == 422
    assert len(answer.json()["problems"]) == 2
    assert all(problem["fix"] for problem in answer.json()["problems"])
    assert (Submission.objects.count(), stored_files(settings)) == (0, before)


def test_a_file_for_another_split_is_told_so(phase, member):
    other = read_split(
        phase.benchmark, io.BytesIO(gold_bytes().replace(b'"q', b'"v').replace(b'"vuestion', b'"question'))
    )
    split = add_split(track=phase.split.track, name="validation", gold=other, actor=None)
    add_phase(split=split, slug="earlier", actor=None)
    assert "validation" in post(member, phase, prediction_bytes(5).replace(b"q", b"v")).json()["detail"]


def test_repeating_the_latest_upload_returns_it(phase, member):
    ids = [post(member, phase, prediction_bytes(right)).json()["id"] for right in (5, 5, 6, 5)]
    assert ids[0] == ids[1]
    assert len(set(ids)) == 3


def test_a_repeat_says_so_and_saves_the_details_that_it_brings(phase, member):
    first = post(member, phase, prediction_bytes(5), name="Old", description="Kept").json()
    again = post(member, phase, prediction_bytes(5), name="New", link="https://example.org").json()
    assert (first["is_repeat"], again["is_repeat"], again["id"]) == (False, True, first["id"])
    stored = Submission.objects.values_list("name", "description", "link").get()
    assert stored == (again["name"], "Kept", again["link"]) == ("New", "Kept", "https://example.org")


def test_after_the_deadline_only_a_repeat_of_the_latest_run_is_taken():
    phase = make_phase(closes_at=DEADLINE, total_quota=2)
    team = make_team(phase, "Alpha")
    _, latest = (send(phase, team, right, received_at=DEADLINE) for right in (4, 5))
    client = client_of(member_of(team))
    repeat = post(client, phase, prediction_bytes(5))
    assert (repeat.status_code, repeat.json()["id"]) == (202, latest.pk)
    assert post(client, phase, prediction_bytes(4)).status_code == 403
    phase.competition.teams.update(status="disqualified")
    assert post(client, phase, prediction_bytes(5)).status_code == 403


@pytest.mark.parametrize("headers", [{}, {"Authorization": "Bearer wrong"}, {"Authorization": "Basic eDp5"}])
def test_without_a_valid_token_the_answer_is_401(phase, headers):
    answer = post(Client(headers=headers), phase, prediction_bytes(5))
    assert (answer.status_code, list(answer.json())) == (401, ["detail"])


def test_a_person_in_no_team_gets_403(phase):
    assert post(client_of(make_user()), phase, prediction_bytes(5)).status_code == 403


@pytest.mark.parametrize("size", [2_000, 200_000])
def test_a_file_past_the_limit_gets_413_with_the_limit_named(phase, member, settings, size):
    settings.LIMITS = replace(settings.LIMITS, upload_bytes=1000)
    answer = post(member, phase, b"x" * size)
    assert answer.status_code == 413
    assert "SCIBOARD_MAX_UPLOAD_BYTES" in answer.json()["detail"]


def test_a_request_without_a_file_names_the_field(phase, member):
    answer = member.post(api_url(phase, "submissions"))
    assert answer.status_code == 422
    assert "`file`" in answer.json()["detail"]


def test_the_time_of_arrival_decides_and_not_the_time_of_checking():
    phase = make_phase(closes_at=DEADLINE)
    team = make_team(phase, "Alpha")
    assert send(phase, team, 5, received_at=DEADLINE).received_at == DEADLINE
    with pytest.raises(NotAllowed, match="closed on 2025-05-01 at 12:00:00 UTC"):
        send(phase, team, 6, received_at=DEADLINE + timedelta(microseconds=1))
    assert post(client_of(member_of(team)), phase, prediction_bytes(6)).status_code == 403


def test_the_template_holds_every_id_and_hides_the_order_of_hidden_gold(client):
    phase = make_phase(gold=gold_bytes(40))
    header, *rows = client.get(f"{phase.get_absolute_url()}template.csv").getvalue().decode().splitlines()
    in_file_order = [f"q{n}," for n in range(40)]
    assert header == "id,prediction"
    assert sorted(rows) == sorted(in_file_order)
    assert rows != in_file_order


def test_a_rival_cannot_see_a_submission(phase):
    submission = send(phase, make_team(phase, "Alpha"), 5)
    rival = client_of(member_of(make_team(phase, "Beta")))
    for url in ("/api/v1/submissions/{}", "/submissions/{}/", "/submissions/{}/file"):
        assert rival.get(url.format(submission.pk)).status_code == 404


def test_an_upload_for_a_team_that_is_dissolved_meanwhile_is_declined(monkeypatch):
    phase = make_phase()
    team = make_team(phase, "Alpha")
    monkeypatch.setattr(
        "sciboard.submissions.intake.answers_digest", lambda _: str(phase.competition.teams.all().delete())
    )
    with pytest.raises(NotAllowed, match="dissolved"):
        send(phase, team, 5)
