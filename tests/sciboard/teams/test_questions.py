"""Who took part: names, the organizers' questions, and the exports."""

import csv
import io
import re

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from sciboard.account_deletion.deleting import delete_account
from sciboard.competitions.running import update_competition
from sciboard.submissions.runs import add_details
from sciboard.teams.invitations import invite
from sciboard.teams.models import Question, Team
from tests.support import builders as build
from tests.support.pages import words_of
from tests.support.panel import Panel

pytestmark = pytest.mark.django_db

TEAM, DETAILS = "/competitions/task/team/", "/competitions/task/team/details/"


@pytest.fixture
def phase():
    return build.make_phase()


@pytest.fixture
def panel(phase):
    return Panel.of(phase)


def ask(panel, text, kind="text", **values):
    panel.post("organize_new_question", text=text, kind=kind, position=0, **values)
    return f"question_{Question.objects.get(text=text).pk}"


def register(email="ada@example.org", **values):
    client = build.client_of(build.make_user(email))
    return client, client.post(TEAM, {"name": "Alpha", **values}, follow=True)


def exported(panel, sheet):
    return list(
        csv.DictReader(io.StringIO(panel.get("organize_export", sheet, "csv").removeprefix("\ufeff")))
    )


def test_a_name_alone_registers_while_no_question_is_required(panel):
    ask(panel, "Country?")
    register()
    assert [(row["team"], row["1. Country?"]) for row in exported(panel, "teams")] == [("Alpha", "")]


def test_required_questions_and_choices_are_enforced(phase, panel):
    paper, sector = (
        ask(panel, "Paper?", "yes_no", is_required="on"),
        ask(panel, "In?", "choice", choices="a\nb"),
    )
    assert "This field is required" in register()[1].text
    assert "Select a valid choice" in register(**{paper: "no", sector: "c"})[1].text
    assert not Team.objects.exists()
    assert "Paper? no In? b" in words_of(register(**{paper: "no", sector: "b"})[1])
    added = build.client_of(build.member_of(build.make_team(phase, "Added")))
    assert "Answer their questions" in added.get(TEAM).text
    assert "two options" in panel.post("organize_new_question", text="Or?", kind="choice", position=0)


def test_a_changed_question_keeps_its_answers(panel):
    field = ask(panel, "Sector?")
    client, _ = register(**{field: "Half\r\nand half"})
    changed = {"text": "Your sector?", "kind": "choice", "choices": "Academia\nIndustry", "position": 0}
    panel.post("organize_question", Question.objects.get().pk, **changed)
    assert client.post(DETAILS, {"full_name": "Ada", field: "Half\r\nand half"}).status_code == 302
    [row] = exported(panel, "teams")
    assert (row["names"], row["1. Your sector?"]) == ("Ada", "Half\nand half")


def test_a_stale_form_does_not_undo_a_newer_answer(panel):
    field = ask(panel, "Country?")
    client, _ = register(**{field: "Peru"})
    shown = re.search(r'name="shown" value="(\w+)"', client.get(DETAILS).text)[1]
    assert client.post(DETAILS, {"shown": shown, field: "Chile"}).status_code == 302
    assert "changed elsewhere" in client.post(DETAILS, {"shown": shown, field: "Peru"}).text
    assert exported(panel, "teams")[0]["1. Country?"] == "Chile"


def test_exports_are_safe_and_lose_a_deleted_account(phase, panel):
    field = ask(panel, "=Phone?")
    register(full_name="=Ada()", affiliation="@Home", **{field: "+1 555"})
    team = Team.objects.get()
    ada, mate = build.member_of(team), build.client_of(build.make_user("bo@example.org"))
    mate.post(invite(team=team).get_absolute_url(), {"full_name": "<i>Bo</i>", "affiliation": "Đại học"})
    build.send(phase, team, 3, by=ada)
    assert [(row["name"], row["affiliation"], row["email"]) for row in exported(panel, "members")] == [
        ("'=Ada()", "'@Home", "ada@example.org"),
        ("<i>Bo</i>", "Đại học", "bo@example.org"),
    ]
    assert exported(panel, "teams")[0]["1. =Phone?"] == "'+1 555"
    assert "&lt;i&gt;Bo" in panel.get("organize_team", team.pk)
    assert exported(panel, "submissions")[0]["uploaded_by"] == "ada@example.org"
    delete_account(user=ada)
    left = "".join(panel.get("organize_export", one, "json") for one in ("teams", "members", "submissions"))
    assert [word for word in ("Ada", "ada@", "Home", "1 555", "Bo") if word in left] == ["Bo"]


def test_all_submissions_are_exported_in_a_fixed_number_of_queries(phase, panel):
    def queries():
        with CaptureQueriesContext(connection) as made:
            exported(panel, "submissions")
        return len(made)

    team = build.make_team(phase, "Alpha")
    build.send(phase, team, 7, by=build.member_of(team))
    build.work()
    few = queries()
    build.send(phase, team, 3)
    build.work()
    build.send(phase, build.make_team(phase, "Beta"), 5)
    columns = ("team", "status", "is_counted", "accuracy", "gold_version")
    assert [[row[name] for name in columns] for row in exported(panel, "submissions")] == [
        ["Alpha", "scored", "True", "0.7", "1"],
        ["Alpha", "scored", "False", "0.3", "1"],
        ["Beta", "queued", "False", "", ""],
    ]
    assert queries() == few


def test_the_export_of_submissions_has_a_column_for_each_fact(phase, panel):
    run = build.send(phase, build.make_team(phase, "Alpha"), 7)
    add_details(submission=run, facts={"model": "=Big", "open_weights": "yes"})
    [row] = exported(panel, "submissions")
    assert {name: text for name, text in row.items() if name.startswith("fact.")} == {
        "fact.model": "'=Big",
        "fact.parameters": "",
        "fact.open_weights": "yes",
        "fact.extra_data": "",
    }


@pytest.mark.parametrize(("contact", "is_kept"), [("Ada@example.org", False), ("task@example.org", True)])
def test_a_deleted_account_takes_its_address_off_the_overview(phase, client, contact, is_kept):
    update_competition(competition=phase.competition, contact=contact, actor=None)
    assert contact in client.get("/competitions/task/").text
    delete_account(user=build.make_user("ada@example.org"))
    assert (contact in client.get("/competitions/task/").text) == is_kept
