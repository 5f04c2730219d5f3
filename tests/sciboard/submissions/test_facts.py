"""Asking for a run's facts, and answering."""

import re
from datetime import timedelta

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse
from django.utils import timezone

from sciboard.bundles.exporting import write_bundle
from sciboard.bundles.importing import import_bundle
from sciboard.competitions.models import Phase
from sciboard.submissions.fact_questions import Question, questions_of, set_questions
from sciboard.submissions.models import Submission
from tests.support.builders import (
    api_url,
    board_rows,
    client_of,
    fresh,
    make_organizer,
    make_phase,
    make_team,
    member_of,
    prediction_bytes,
    send,
    work,
)
from tests.support.pages import words_of
from tests.support.panel import Panel

pytestmark = pytest.mark.django_db

SIZE = Question("size", "Größe", ["no", "7", "Large"], is_required=True, is_on_board=True)


@pytest.fixture
def phase():
    return make_phase(total_quota=1)


@pytest.fixture
def team(phase):
    return make_team(phase, "Ours")


@pytest.fixture
def member(team):
    return client_of(member_of(team))


def fields(**facts):
    return {f"fact.{key}": answer for key, answer in facts.items()}


def upload(client, address, **facts):
    return client.post(
        address, {"file": SimpleUploadedFile("run.csv", prediction_bytes(8)), **fields(**facts)}
    )


def ask(phase, *questions):
    set_questions(competition=phase.competition, questions=questions, actor=None)


def test_the_default_sheet_has_four_optional_questions(phase, member):
    sheet = member.get("/api/v1/competitions/task").json()["fact_sheet"]
    assert [(one["key"], one["choices"], one["is_required"]) for one in sheet] == [
        ("model", [], False),
        ("parameters", [], False),
        ("open_weights", ["yes", "no"], False),
        ("extra_data", [], False),
    ]
    address = api_url(phase, "submissions")
    sent = upload(member, address, model=" Qwen\n2.5 ", open_weights="Yes", extra_data="")
    assert sent.json()["facts"] == {"model": "Qwen 2.5", "open_weights": "yes"}


@pytest.mark.parametrize(
    ("facts", "reason"),
    [
        ({"open_weights": "maybe"}, "cannot be “maybe”. Give one of: yes, no."),
        ({"modle": "x"}, "no question fact.modle. It has: fact.model, "),
        ({"model": "x" * 201}, "has 201 characters"),
    ],
)
def test_a_refused_fact_costs_no_quota(phase, member, facts, reason):
    refused = upload(member, api_url(phase, "submissions"), **facts)
    assert (refused.status_code, Submission.objects.count()) == (422, 0)
    assert reason in refused.json()["detail"]
    assert upload(member, api_url(phase, "submissions")).status_code == 202


def test_a_required_fact_is_needed_to_submit_but_not_to_check_or_to_retry(phase, member):
    ask(phase, SIZE)
    page, api = reverse("upload", args=["task", "test"]), api_url(phase, "submissions")
    assert upload(member, api, size="\u200b").status_code == 422
    assert "needs an answer to “Größe” (fact.size)" in words_of(upload(member, page))
    file = SimpleUploadedFile("run.csv", prediction_bytes(8))
    assert "is valid" in words_of(member.post(page, {"file": file, "check": ""}))
    assert upload(member, page, size="Large").status_code == 302
    retried = upload(member, api).json()
    assert (retried["is_repeat"], retried["facts"]) == (True, {"size": "Large"})


def test_a_team_fills_the_sheet_in_after_the_deadline(phase, team, member):
    run = send(phase, team, 8)
    work()
    Phase.objects.update(closes_at=timezone.now() - timedelta(seconds=1))
    assert board_rows(phase)[0]["facts"] == {}
    page, api = run.get_absolute_url(), f"/api/v1/submissions/{run.pk}/details"
    assert "must be a web address" in words_of(member.post(page, {"link": "javascript:alert(1)"}))
    assert member.post(api, {"link": "ftp://example.org/paper"}).status_code == 422
    member.post(page, {"name": "Big", "link": "https://example.org/paper", **fields(model="M")})
    member.post(api, fields(parameters="7B"))
    upload(member, api_url(phase, "submissions"), open_weights="no")
    [row] = board_rows(phase)
    assert (row["run_name"], row["link"]) == ("Big", "https://example.org/paper")
    assert row["facts"] == {"model": "M", "parameters": "7B", "open_weights": "no"}
    assert client_of(make_organizer(phase)).post(api, fields(model="Other")).status_code == 403


def test_an_old_tab_does_not_erase_a_teammates_answers(phase, team, member):
    page = send(phase, team, 8).get_absolute_url()
    [shown] = re.findall(r'name="shown" value="(\w+)"', member.get(page).text)
    member.post(page, {"shown": shown, **fields(model="First")})
    assert "changed elsewhere" in words_of(member.post(page, {"shown": shown, "name": "Second"}))
    assert Submission.objects.get().facts == {"model": "First"}


def test_answers_outlast_changes_of_their_question(phase, member):
    upload(member, api_url(phase, "submissions"), model="M", parameters="7B")
    work()
    ask(phase, Question("model", "Model", ["A", "B"]))
    run = Submission.objects.get()
    assert '<option value="M" selected>' in member.get(run.get_absolute_url()).text
    assert member.post(run.get_absolute_url(), {"name": "Named", **fields(model="M")}).status_code == 302
    assert board_rows(phase)[0]["facts"] == {"model": "M"}
    assert fresh(run).facts == {"model": "M", "parameters": "7B"}


def test_an_organizer_adds_changes_and_removes_questions(phase):
    panel = Panel.of(phase)
    new = {"label": "Größe", "key": "size", "choices": "no\r\n7\r\n\r\nLarge", "is_on_board": "on"}
    assert "fact.size" in panel.post("organize_new_fact", **new)
    assert "“size” already" in panel.post("organize_new_fact", **new)
    assert "A key starts with a letter" in panel.post("organize_new_fact", label="Odd", key="a b")
    assert "same choice twice" in panel.post("organize_new_fact", label="Odd", key="odd", choices="a\nA")
    panel.post("organize_fact", "size", **new | {"key": "other", "is_required": "on"})
    for key in ("model", "parameters", "open_weights", "extra_data"):
        panel.post("organize_remove_fact", key)
    assert questions_of(phase.competition) == [SIZE]
    assert panel.client.get(panel.url("organize_fact", "model")).status_code == 404


@pytest.mark.parametrize("questions", [[SIZE], []])
def test_a_bundle_carries_the_questions(phase, tmp_path, questions):
    ask(phase, *questions)
    write_bundle(competition=phase.competition, target=tmp_path / "bundle.zip")
    copy = import_bundle(source=tmp_path / "bundle.zip", actor=None, slug="copy").competition
    assert questions_of(copy) == questions


def test_a_post_without_a_fact_keeps_it_and_an_empty_one_removes_it(phase, member):
    upload(member, api_url(phase, "submissions"), model="M", parameters="7B")
    run = Submission.objects.get()
    member.post(run.get_absolute_url(), {"name": "Named", **fields(parameters="")})
    assert (fresh(run).name, fresh(run).facts) == ("Named", {"model": "M"})
