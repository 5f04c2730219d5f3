"""Each kind of answer, from its gold file to the pages, a correction and a bundle."""

import csv
import io
import json
import re
from typing import Any, NamedTuple

import pytest
from django.test import Client
from django.urls import reverse

from sciboard.bundles.exporting import write_bundle
from sciboard.bundles.importing import import_bundle
from sciboard.competitions.creation import create_open_competition, read_split
from sciboard.competitions.gold import current_gold
from sciboard.competitions.inputs import gold_record
from sciboard.submissions.references import add_scored_reference
from scoring import get_benchmark
from tests.support import builders as build
from tests.support.pages import words_of

pytestmark = pytest.mark.django_db

QUESTION = "<b>مرحبا بالعالم"


class Case(NamedTuple):
    """Of two items with this gold, a run has the second right. The figures are worked out by hand."""

    metric: str
    gold: Any
    answer: Any
    score: float
    shown: str
    marks: list[tuple[str, str]]
    bad: str
    fix: str
    #: Typed into the panel, it makes `answer` right.
    correction: str


CASES = {
    "number": Case("mae", 7.25, 7.75, 0.25, "7.75 (0.5 too high)", [], "7 kg", "no unit", "7.75"),
    "set": Case(
        "set_f1",
        ["<i>", "سرعة"],
        ["cost, net", "سرعة"],
        0.75,
        "1 found, 1 missed, 1 extra",
        [("miss", "&lt;i&gt;"), ("hit", "سرعة"), ("extra", "cost, net")],
        '["a", "b',
        "Write a list",
        '["سرعة",\r\n "cost, net"]',
    ),
    "ranking": Case(
        "mrr",
        {"d1": 2, "d2": 1},
        ["d9", "d1"],
        0.75,
        "1. d9 2. d1 grade 2 (hit) d2 grade 1 (miss) 1 of 2 relevant found",
        [("hit", "d1"), ("miss", "d2")],
        '{"d1": 1}',
        "best first",
        '{"d9": 3}',
    ),
    "spans": Case(
        "span_iou",
        [[0, 6]],
        [[3, 12]],
        0.625,
        "3 found, 3 missed, 6 extra",
        [("miss", "&lt;b&gt;"), ("hit", "مرح"), ("extra", "با بال")],
        "[[5, 2]]",
        "[start, end]",
        "3-12",
    ),
}
each_kind = pytest.mark.parametrize("kind", CASES)


def phase_of(kind, *, is_public=True, gold=None):
    options = {"kind": kind, "metrics": CASES[kind].metric}
    rows = [{"id": one, "question": QUESTION, "answer": gold or CASES[kind].gold} for one in "ab"]
    read = read_split(get_benchmark("custom", options), io.BytesIO(json.dumps(rows).encode()))
    [phase] = create_open_competition(
        slug=kind,
        title="A task",
        benchmark_name="custom",
        golds={"test": read},
        options=options,
        gold_is_public=is_public,
    )
    return phase


def answers_of(kind):
    case = CASES[kind]
    return [case.answer, list(case.gold) if kind == "ranking" else case.gold]


def as_json(answers):
    return json.dumps(
        [{"id": key, "prediction": one} for key, one in zip("ab", answers, strict=True)]
    ).encode()


def as_table(answers):
    text = io.StringIO()
    csv.writer(text).writerows([("id", "prediction"), *zip("ab", answers, strict=True)])
    return text.getvalue().encode()


def upload(phase, name, content):
    client = build.client_of(build.member_of(build.make_team(phase, name)))
    response = client.post(build.api_url(phase, "submissions"), {"file": io.BytesIO(content)})
    build.work()
    return client, response


def scores(phase):
    return [value for row in build.board_rows(phase) for value in row["metrics"].values()]


def page(client, route, phase, **query):
    response = client.get(reverse(route, args=[phase.competition.slug, phase.slug]), query)
    assert response.status_code == 200
    return response


def marks_in(response):
    row = response.text.partition('<tr class="gold">')[2].split("</tr>")[1]
    return re.findall(
        r'class="(hit|miss|extra)"[^>]*>(?:[^<]*<small>[^<]*</small>)?(?:\s*<bdi>)?([^<]*)', row
    )


@each_kind
def test_json_and_cells_score_alike_and_are_shown_beside_the_gold(kind):
    phase, case = phase_of(kind), CASES[kind]
    assert "line 3" in (said := upload(phase, "Bad", as_table([case.answer, case.bad]))[1].text)
    assert case.fix in said
    first = upload(phase, "Json", as_json(answers_of(kind)))[1].json()["id"]
    upload(phase, "Table", as_table(answers_of(kind)))
    assert scores(phase) == [case.score] * 2

    item = page(Client(), "explorer_item", phase, id="a")
    assert case.shown in words_of(item)
    assert marks_in(item) == case.marks
    second = upload(phase, "Other", as_json(answers_of(kind)[::-1]))[1].json()["id"]
    assert case.shown in words_of(page(Client(), "explorer", phase, run=first, show="wrong"))
    assert case.shown in words_of(page(Client(), "compare", phase, a=first, b=second))
    assert Client().get(reverse("run", args=[first])).status_code == 200


@each_kind
def test_pages_and_downloads_tell_nothing_of_hidden_gold(kind):
    phase = phase_of(kind, is_public=False)
    client, response = upload(phase, "Json", as_json(answers_of(kind)))
    run = response.json()["id"]
    for shown in (
        page(client, "explorer", phase),
        page(client, "explorer_item", phase, id="a"),
        page(client, "compare", phase, a=run, b=run),
        client.get(reverse("run", args=[run])),
    ):
        assert 'class="answer"' not in shown.text

    def download(route):
        client.get(address := reverse(route, args=[kind, phase.slug]))
        build.work()
        return client.get(address).getvalue().decode()

    assert sorted(download("template").split()) == ["a,", "b,", "id,prediction"]
    assert [row.keys() for row in json.loads(download("inputs"))] == [{"id", "question"}] * 2


@each_kind
def test_a_correction_rescores_and_a_bundle_keeps_the_structure(kind, tmp_path):
    phase, case = phase_of(kind), CASES[kind]
    run = build.upload_of(as_table(answers_of(kind)))
    add_scored_reference(phase=phase, name="Base", kind="baseline", upload=run)
    write_bundle(competition=build.fresh(phase.competition), target=tmp_path / "bundle.zip")
    copy = import_bundle(source=tmp_path / "bundle.zip", actor=None, slug="copy").competition.phases.get()
    build.work()
    assert scores(copy) == [case.score]
    exported = [gold_record(copy.split, item)["answer"] for item in current_gold(copy.split).items]
    assert json.loads(json.dumps(exported)) == ["7.25" if kind == "number" else case.gold] * 2

    organizer = build.client_of(build.make_organizer(phase))
    address = reverse("organize_gold_item", args=[kind, phase.split_id]) + "?id=a"
    form = {field.name: field.value() or "" for field in organizer.get(address).context["form"]}
    assert "the answer is blank or not a" in organizer.post(address, form | {"answers": "[["}).text
    organizer.post(address, form | {"answers": case.correction})
    build.work()
    publish = {"publish": build.fresh(phase.split).pending_gold_id}
    organizer.post(reverse("organize_gold", args=[kind, phase.split_id]), publish)
    assert scores(phase) == [0 if kind == "number" else 1]


def test_a_long_ranking_shows_its_start_and_its_relevant_entries():
    phase = phase_of("ranking", gold=["d900"])
    upload(phase, "Deep", as_json([[f"d{rank}" for rank in range(1, 1001)]] * 2))
    words = words_of(page(Client(), "explorer_item", phase, id="a"))
    assert "20. d20 900. d900 (hit) 979 more not shown" in words
