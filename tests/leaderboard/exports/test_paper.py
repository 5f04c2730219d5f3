"""Every table and chart of a task with 30 long names, measured where it is drawn."""

import io
import re
import zipfile

import pytest
from django.urls import reverse
from playwright.sync_api import sync_playwright

from leaderboard.frozen.results import freeze
from sciboard.competitions.creation import create_open_competition
from sciboard.competitions.models import OverallBoard, Phase
from sciboard.studies.human_performance import publish_row
from sciboard.submissions.intake import submit
from sciboard.submissions.references import add_published_rows, add_reported_reference
from tests.support import builders as build
from tests.support import free_text
from tests.support.browser import find_chromium
from tests.support.printing import (
    assert_apart,
    assert_inside,
    assert_legible,
    compiled,
    printed_pages,
    printed_text,
)
from tests.support.publishing import gold_of
from tests.support.studies import figures_gold, judge_all, make_study

pytestmark = [pytest.mark.django_db, pytest.mark.live]

STEMS = [
    "Multimodal Reasoning Laboratory of the University",
    "Nhóm Nguyễn Thị Phượng, Đại học Quốc gia Hà Nội",
    "Лаборатория машинного обучения Университета Ωμέγα",
]
NAMES = [f"{STEMS[n % 3]} {n + 10}" for n in range(30)]
KINDS = [f"closed-ended finite answer set non-binary visual {n}" for n in range(7)]
FACTS = {"model": STEMS[0], "open_weights": "yes", "extra_data": "Sample charts & tables, " * 6}
PAPER = r"""\documentclass[twocolumn]{article}\usepackage{booktabs,graphicx,fontspec}
\usepackage[a4paper,margin=2.5cm]{geometry}\pagestyle{empty}\begin{document}Results. %s\end{document}"""
FIGURE = r"\begin{figure*}[tp]\centering\includegraphics[width=\linewidth]{%s}\caption{A chart}\end{figure*}"
TEXT_BOXES = """svg => {
  const frame = svg.getBoundingClientRect();
  return [frame.width, frame.height, [...svg.querySelectorAll("text")].map(text => {
    const box = text.getBoundingClientRect();
    const left = box.left - frame.left, top = box.top - frame.top;
    return [text.textContent, left, top, left + box.width, top + box.height];
  })];
}"""


@pytest.fixture
def task(monkeypatch):
    """The phase, its organizer's client, and the address of each chart with `{}` for its suffix."""
    free_text.free_text_phase(monkeypatch, slug="other")
    records = [
        {
            "instance_id": f"q{n}",
            "question": "What is the value?",
            "answer": str(n),
            "qa_pair_type": KINDS[n % 7],
        }
        for n in range(free_text.ITEMS)
    ]
    [phase] = create_open_competition(
        slug="task",
        title="A task",
        benchmark_name="scivqa",
        golds={"test": gold_of(records)},
        gold_is_public=True,
    )
    for kind in ("human", "baseline"):
        name = f"{STEMS[0]} {kind}"
        add_reported_reference(
            phase=phase, name=name, kind=kind, values={"avg_f1": 0.9}, source="A paper", actor=None
        )
    runs = [
        submit(
            phase=build.fresh(phase),
            team=build.make_team(phase, name),
            upload=free_text.answers(8 + n),
            facts=FACTS,
        )
        for n, name in enumerate(NAMES)
    ]
    build.work()
    study, [person] = make_study(phase, "errors", 1, run=runs[-1])
    type(study).objects.update(error_types=[[name, ""] for name in NAMES[:8]])
    judge_all(person, types=NAMES[:2])
    board = phase.get_absolute_url()
    charts = {name: f"{board}charts/{name}.{{}}" for name in ("scores", "progress", "categories", "accuracy")}
    charts["bars"] = f"/competitions/task/tracks/{phase.split.track_id}/statistics.{{}}?by=qa_pair_type"
    charts["errors"] = f"/runs/{runs[-1].pk}/breakdown.{{}}?errors={study.pk}"
    return build.fresh(phase), build.client_of(build.make_organizer(phase)), charts


def mathvista_table(client):
    phase = build.mathvista_phase(slug="mathvista", public_gold=True)
    add_published_rows(phase=phase, actor=None)
    for n, name in enumerate(NAMES[:22]):
        build.send_mathvista(
            phase, build.make_team(phase, name), n % 11, field=("extraction", "response")[n % 2]
        )
    build.work()
    return client.get(reverse("board_file", args=["mathvista", "test", "tex"]))


def people_table():
    phase = build.make_phase("people", gold=figures_gold())
    study, people = make_study(phase, "human")
    for person in people:
        judge_all(person, picked="A")
    publish_row(study=build.fresh(study), name="Human", actor=None)
    build.work()
    organizer = build.client_of(build.make_organizer(phase))
    return organizer.get(reverse("organize_study_people", args=["people", study.pk, "tex"]))


def test_a_two_column_paper_holds_every_table_and_chart(task, tmp_path):
    phase, client, charts = task
    for name, address in charts.items():
        (pdf := tmp_path / f"{name}.pdf").write_bytes(client.get(address.format("pdf")).content)
        [(width, height, _, boxes)] = printed_pages(pdf)
        assert_inside(width, height, boxes)
        assert_apart(boxes)
        whole = {
            "categories": [*NAMES[10:], *KINDS],
            "bars": KINDS,
            "errors": NAMES[:8],
            "progress": [f"{STEMS[0]} human"],
        }
        assert [one for one in whole.get(name, NAMES[10:]) if one not in printed_text(pdf)] == []
    with zipfile.ZipFile(io.BytesIO(client.get(reverse("archive", args=["task"])).getvalue())) as archive:
        assert archive.read("phases/test/charts/scores.pdf") == (tmp_path / "scores.pdf").read_bytes()
        assert "phases/test/charts/categories-1-qa_pair_type.svg" in archive.namelist()

    Phase.objects.update(closes_at="2020-01-01T00:00Z", opens_at="2019-01-01T00:00Z")
    result = freeze(phase=build.fresh(phase), actor=None)
    OverallBoard.objects.create(competition=phase.competition, mean="score").phases.add(phase)
    addresses = [
        "/competitions/task/overall.tex",
        f"{phase.get_absolute_url()}systems.tex",
        f"{phase.get_absolute_url()}board.tex?breakdown=qa_pair_type",
        f"/results/{result.pk}/board.tex",
        charts["errors"].format("tex") + "&breakdown=qa_pair_type",
        charts["bars"].format("tex"),
        charts["bars"].format("tex").partition("?")[0],
    ]
    tables = [mathvista_table(client), people_table(), *map(client.get, addresses)]
    for n, table in enumerate(tables):
        assert table.status_code == 200
        (tmp_path / f"table{n}.tex").write_bytes(table.content)
    body = "".join(rf"\input{{table{n}}}" for n in range(len(tables))) + "".join(
        FIGURE % name for name in charts
    )
    paper = compiled(tmp_path, PAPER % body, "lualatex")
    assert_legible(paper, margin=60)
    text = printed_text(paper)
    assert [name for name in NAMES if name not in text] == []
    assert text.count("A chart") == len(charts)
    assert_clear_in_a_browser(phase, client, charts)


def assert_clear_in_a_browser(phase, client, charts):
    files = [client.get(address.format("svg")).text for address in charts.values()]
    pages = [
        f"{phase.get_absolute_url()}charts/",
        f"/competitions/task/tracks/{phase.split.track_id}/statistics/",
    ]
    inline = [
        svg for page in pages for svg in re.findall(r"<svg xmlns.*?</svg>", client.get(page).text, re.S)
    ]
    assert len(inline) >= 5
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=find_chromium()).new_page()
        for screen in (375, 1200):
            page.set_viewport_size({"width": screen, "height": 800})
            page.set_content(f'<body style="margin: 16px">{"".join(inline + files)}')
            for svg in page.locator("svg").all():
                width, height, boxes = svg.evaluate(TEXT_BOXES)
                assert_inside(width, height, boxes)
                assert_apart(boxes)
