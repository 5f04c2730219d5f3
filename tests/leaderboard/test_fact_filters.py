"""Facts on a board: its columns, its filters and the table of systems."""

import csv
import io
import zipfile
from datetime import timedelta

import pytest
from django.test import Client
from django.urls import reverse
from django.utils import timezone

from leaderboard.frozen.results import freeze, is_outdated
from sciboard.competitions.models import Phase
from sciboard.submissions.intake import submit
from sciboard.submissions.references import add_scored_reference
from sciboard.submissions.runs import add_details
from tests.support.builders import (
    api_url,
    client_of,
    fresh,
    gold_bytes,
    make_organizer,
    make_phase,
    make_team,
    member_of,
    prediction_bytes,
    upload_of,
    work,
)
from tests.support.pages import phase_page, words_of

pytestmark = pytest.mark.django_db

OPEN = {"fact.open_weights": "YES"}
MODEL = "=<b>Tiny</b> & 50%"


def contest(**phase_fields):
    phase = make_phase(gold=gold_bytes(100), public_gold=True, **phase_fields)
    for name, right, facts in [
        ("Closed", 90, {"open_weights": "no", "model": "Giant", "extra_data": "The web"}),
        ("Open", 89, {"open_weights": "yes", "model": "Middling"}),
        ("Small", 30, {"open_weights": "yes", "model": MODEL}),
        ("Silent", 20, {}),
    ]:
        upload = upload_of(prediction_bytes(right, 100))
        submit(phase=phase, team=make_team(phase, name), upload=upload, facts=facts, name=f"Run {right}")
    upload = upload_of(prediction_bytes(95, 100))
    add_scored_reference(phase=fresh(phase), name="People", kind="human", upload=upload)
    work()
    return fresh(phase)


def rows(phase, query, *keys):
    return [
        tuple(map(row.get, keys)) for row in Client().get(api_url(phase, "leaderboard"), query).json()["rows"]
    ]


def systems(suffix, client=None, **query):
    return (client or Client()).get(reverse("systems_file", args=["task", "test", suffix]), query)


def test_a_filter_ranks_and_tests_its_rows_among_themselves():
    phase = contest()
    assert rows(phase, {"fact.model": ""}, "name", "run_name", "rank", "rank_range")[:3] == [
        ("People", "", None, None),
        ("Closed", "Run 90", 1, [1, 2]),
        ("Open", "Run 89", 2, [1, 2]),
    ]
    assert rows(phase, OPEN, "name", "rank", "rank_range") == [("Open", 1, [1, 1]), ("Small", 2, [2, 2])]
    assert rows(phase, OPEN | {"fact.model": MODEL}, "name", "rank") == [("Small", 1)]
    assert rows(phase, OPEN | {"slice": "domain:even", "q": "small"}, "rank", "metrics") == [
        (2, {"accuracy": 0.3})
    ]
    assert phase_page("board", phase, **{"fact.unknown": "x"}).status_code == 404


def test_the_page_shows_the_chosen_facts_and_speaks_of_the_filter():
    phase = contest()
    page = phase_page("board", phase)
    whole = words_of(page)
    assert "<b>Tiny" not in page.text
    assert all(text in whole for text in ("1 (1–2) Closed Run 90 90.0", "Giant no", MODEL))
    assert "The web" not in whole
    sentence = (
        "Closed is ahead of Open by 1.0, but not significantly; "
        "the best score is 5.0 behind the human row (95.0)."
    )
    for shown in (whole, words_of(phase_page("embed", phase)), words_of(Client().get("/"))):
        assert f"{sentence} See the comparison" in shown
    first, second = phase.submissions.order_by("pk")[:2]
    assert f"compare/?a={first.pk}&amp;b={second.pk}" in page.text

    narrowed = words_of(phase_page("board", phase, **OPEN))
    assert "Open is significantly ahead of Small by 59.0; the best score is 6.0 behind" in narrowed
    assert "Rank System" in narrowed
    assert "1 Open Run 89" in narrowed
    assert "No run on this board has Model “x”" in words_of(phase_page("board", phase, **{"fact.model": "x"}))


def test_the_table_of_systems_has_every_fact_of_the_rows_in_view():
    contest()
    records = list(csv.DictReader(io.StringIO(systems("csv", **OPEN).content.decode("utf-8-sig"))))
    assert [(one["rank"], one["run"], one["fact.model"]) for one in records] == [
        ("1", "Run 89", "Middling"),
        ("2", "Run 30", f"'{MODEL}"),
    ]
    assert "| 1 | Closed | Run 90 | 90.0 | Giant | no | The web |" in systems("md").text
    assert "among the runs with Open weights “YES”" in systems("json", **OPEN).json()["description"]
    assert r"\& 50\%" in systems("tex").text


@pytest.mark.parametrize("feedback", ["own", "blind"])
def test_a_hidden_board_tells_no_fact_and_no_run_name_even_through_a_filter(feedback):
    phase = contest(feedback=feedback)
    organizer, rival = client_of(make_organizer(phase)), client_of(member_of(make_team(phase, "Rival")))
    run = phase.submissions.get(name="Run 90")
    pages = [reverse(name, args=["task", "test"]) for name in ("board", "embed", "compare")]
    addresses = [*pages, "/", "/competitions/task/", api_url(phase, "leaderboard"), f"/runs/{run.pk}/"]

    def seen(client, query):
        responses = [*(client.get(address, query) for address in addresses), systems("csv", client, **query)]
        text = "".join(response.text for response in responses)
        return [one.status_code for one in responses], [
            word in text for word in ("Giant", "Run 90", "ahead of")
        ]

    assert seen(organizer, {})[1] == [True] * 3
    for client in (Client(), rival):
        statuses = seen(client, {})[0]
        for query in ({}, {"fact.open_weights": "no"}, {"fact.model": "absent"}):
            assert seen(client, query) == (statuses, [False] * 3)


def test_a_late_fact_neither_changes_nor_outdates_a_frozen_result(client):
    phase = contest()
    Phase.objects.update(closes_at=timezone.now() - timedelta(hours=1))
    result = freeze(phase=fresh(phase), actor=None)
    before = words_of(client.get(result.get_absolute_url()))
    add_details(submission=phase.submissions.get(name="Run 20"), facts={"model": "Late"})
    assert rows(phase, {"fact.model": "late"}, "name") == [("Silent",)]
    assert words_of(client.get(result.get_absolute_url())) == before
    assert not is_outdated(result, fresh(phase))


def test_the_archive_has_the_table_of_systems(client):
    contest()
    with zipfile.ZipFile(io.BytesIO(client.get(reverse("archive", args=["task"])).getvalue())) as archive:
        assert b"| 1 | Closed | Run 90 | 90.0 | Giant | no |" in archive.read("phases/test/systems.md")
