import io
import json
from datetime import timedelta

import pytest
from django.test import Client
from django.utils import timezone

from sciboard.accounts.tokens import issue_token
from sciboard.competitions.models import Competition
from sciboard.submissions.models import Submission
from tests.support import builders as build

pytestmark = pytest.mark.django_db


def token_client(user):
    return Client(headers={"Authorization": f"Bearer {issue_token(user=user, label='test')}"})


def join(phase, name="Sample team A"):
    team = build.make_team(phase, name)
    return team, token_client(build.member_of(team))


def post(client, phase, tail, content, **fields):
    return client.post(build.api_url(phase, tail), {"file": io.BytesIO(content), **fields})


def test_competitions_are_listed_for_those_who_may_know_of_them():
    phases = {name: build.make_phase(name) for name in ("listed", "unlisted", "draft")}
    team, member = join(phases["unlisted"])
    for name in phases:
        Competition.objects.filter(slug=name).update(visibility=name)

    def seen(client):
        return [(row["slug"], row["team"]) for row in client.get("/api/v1/competitions").json()["rows"]]

    assert seen(Client()) == [("listed", None)]
    assert seen(member) == [("listed", None), ("unlisted", team.name)]
    assert seen(token_client(build.make_organizer(phases["draft"]))) == [("listed", None), ("draft", None)]
    assert member.get("/api/v1/competitions/draft").status_code == 404


def test_a_token_opens_the_downloads_that_its_owner_may_see():
    phase = build.make_phase(opens_at=timezone.now() + timedelta(days=1))
    organizer, (_, member) = token_client(build.make_organizer(phase)), join(phase)

    assert member.get("/api/v1/competitions/task").json()["phases"][0]["downloads"] is None
    downloads = organizer.get("/api/v1/competitions/task").json()["phases"][0]["downloads"]
    assert len(json.loads(organizer.get(downloads["inputs"]).getvalue())) == build.ITEMS
    assert organizer.get(downloads["template"]).getvalue().startswith(b"id,")
    for tail in ("template.csv", "inputs.json", "images.zip"):
        assert organizer.get(build.api_url(phase, tail)).status_code == 200
        assert member.get(build.api_url(phase, tail)).status_code == 404
    assert post(member, phase, "check", build.prediction_bytes(1)).status_code == 403


def test_a_check_costs_no_quota_and_an_upload_does():
    phase = build.make_phase(daily_quota=2)
    _, client = join(phase)

    assert post(client, phase, "check", build.prediction_bytes(3)).json()["predicted"] == build.ITEMS
    assert post(client, phase, "check", build.prediction_bytes(3, items=4)).status_code == 422
    assert (
        post(client, phase, "submissions", build.prediction_bytes(3), link="javascript:x").status_code == 422
    )
    assert not Submission.objects.exists()
    assert client.get(build.api_url(phase, "quota")).json()["remaining"] == 2

    sent = post(
        client, phase, "submissions", build.prediction_bytes(3), name=" Run\n1", link="https://example.org"
    )
    assert (sent.status_code, sent.json()["name"], sent.json()["link"]) == (
        202,
        "Run 1",
        "https://example.org",
    )
    assert "No worker is running" in sent.json()["progress"]["reason"]
    assert client.get(build.api_url(phase, "quota")).json()["remaining"] == 1


@pytest.mark.parametrize(("feedback", "scores"), [("own", [0.3, 0.2]), ("blind", [None, None])])
def test_own_submissions_come_in_pages(feedback, scores):
    phase = build.make_phase(feedback=feedback)
    team, client = join(phase)
    build.send(phase, build.make_team(phase, "Rival"), 9)
    for right in (1, 2, 3):
        build.send(phase, team, right)
    build.work()

    first, last = (
        client.get(build.api_url(phase, f"submissions?page_size=2&page={n}")).json() for n in (1, 2)
    )
    assert [row["metrics"] and row["metrics"]["accuracy"] for row in first["rows"]] == scores
    assert (first["count"], first["next_page"], len(last["rows"]), last["next_page"]) == (3, 2, 1, None)


def test_a_team_picks_and_withdraws_its_own_runs():
    phase = build.make_phase(selection="primary")
    (team, client), (_, rival) = join(phase), join(phase, "Rival")
    url = f"/api/v1/submissions/{build.send(phase, team, 2).pk}"
    build.send(phase, team, 6)
    build.work()

    def counted():
        return [row["metrics"]["accuracy"] for row in build.board_rows(phase) if row["rank"]]

    assert [rival.post(f"{url}/{verb}").status_code for verb in ("primary", "withdraw")] == [404, 404]
    assert client.post(f"{url}/primary").json()["is_primary"]
    assert counted() == [0.2]
    assert client.post(f"{url}/withdraw").json()["status"] == "withdrawn"
    assert counted() == [0.6]
    assert client.post(f"{url}/primary").status_code == 409


@pytest.mark.parametrize(
    ("method", "path", "status"),
    [
        ("GET", "/api/v2/nothing", 404),
        ("POST", "/api/v1/", 404),
        ("GET", "/api/v1/competitions/absent", 404),
        ("GET", "/api/v1/competitions/a%00b", 404),
        ("DELETE", "/api/v1/competitions", 405),
        ("GET", "/api/v1/submissions/1/withdraw", 405),
        ("GET", "/api/v1/submissions/1", 401),
        ("GET", f"/api/v1/competitions?page={10**30}", 422),
    ],
)
def test_every_error_has_a_detail(method, path, status):
    response = Client(enforce_csrf_checks=True).generic(method, path)
    assert response.status_code == status
    assert isinstance(response.json()["detail"], str)


def test_the_description_says_which_routes_need_no_token(client):
    build.make_phase()
    names = {
        "slug": "task",
        "phase": "test",
        "submission_id": 1,
        "pk": 1,
        "file_name": "inputs.json",
        "name": "notes.txt",
    }
    for path, operations in client.get("/api/v1/openapi.json").json()["paths"].items():
        for method, operation in operations.items():
            answer = client.generic(method, path.format(**names))
            assert {"TokenAuth": []} in operation["security"]
            assert ({} in operation["security"]) == (answer.status_code != 401), path
            assert {str(answer.status_code), "429"} <= operation["responses"].keys()
