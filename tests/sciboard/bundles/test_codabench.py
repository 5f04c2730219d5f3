import shutil
from datetime import UTC, datetime

import pytest

from sciboard.bundles.codabench import Scoring
from sciboard.bundles.html_pages import as_markdown
from sciboard.bundles.importing import import_bundle
from sciboard.errors import Declined
from scoring import Refusal
from tests.support.builders import gold_bytes

pytestmark = pytest.mark.django_db

MANIFEST = """\
version: 2
title: Sample Charts 2025
description: Questions on charts.
image: logo.png
docker_image: codalab/codalab-legacy:py39
terms: pages/terms.md
pages:
  - {title: Overview, file: pages/overview.html}
tasks:
  - {index: 0, name: Dev task, reference_data: dev/, scoring_program: scoring_program/}
  - {index: 1, name: Final task, reference_data: final.zip, scoring_program: scoring_program/}
  - {index: 2, key: 0f8fad5b-d9cb-469f-a165-70867728950e}
phases:
  - index: 1
    name: Final Phase
    start: 2025-05-02 13:30:00
    max_submissions: 5
    hide_output: True
    tasks: [1]
  - index: 0
    name: Development
    start: 4-1-2025 # Month/Day/Year
    end: 2025-05-01
    max_submissions_per_day: 3
    execution_time_limit: 600
    tasks:
      - 0
leaderboards:
  - title: Results
    submission_rule: "Force_Last"
    columns: [{title: Accuracy, key: accuracy, index: 0}]
"""


@pytest.fixture
def load(tmp_path):
    files = {
        "pages/terms.md": b"Be kind.",
        "pages/overview.html": b"<h1>Charts</h1>",
        "dev/truth.jsonl": gold_bytes(4),
        "dev/README.txt": b"The answers.",
        "packed/ref/truth.jsonl": gold_bytes(6).replace(b"Question", b"Puzzle"),
        "scoring_program/score.py": b"raise SystemExit",
    }
    for name, content in files.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_bytes(content)
    shutil.make_archive(tmp_path / "final", "zip", tmp_path / "packed")

    def load(old="", new="", benchmark="verisciqa"):
        (tmp_path / "competition.yaml").write_text(MANIFEST.replace(old, new))
        return import_bundle(source=tmp_path, actor=None, scoring=benchmark and Scoring(benchmark))

    return load


def test_pages_phases_and_reference_data_are_carried_over(load):
    imported = load()
    competition = imported.competition
    dev, final = competition.phases.all()

    assert (competition.slug, competition.visibility) == ("sample-charts-2025", "draft")
    assert (competition.terms, competition.registration) == ("Be kind.", "approved")
    assert list(competition.pages.values_list("slug", "body")) == [("overview", "# Charts\n")]
    assert (dev.opens_at, dev.closes_at) == (
        datetime(2025, 4, 1, tzinfo=UTC),
        datetime(2025, 5, 1, tzinfo=UTC),
    )
    assert (dev.daily_quota, dev.total_quota, dev.feedback, dev.selection) == (3, None, "public", "latest")
    assert (final.opens_at, final.closes_at) == (datetime(2025, 5, 2, 13, 30, tzinfo=UTC), None)
    assert (final.slug, final.total_quota, final.feedback) == ("final-phase", 5, "blind")
    assert (dev.split.gold.item_count, final.split.gold.item_count) == (4, 6)
    told = " ".join(imported.notes)
    for lost in (
        "scoring program",
        "docker_image",
        "phases.execution_time_limit",
        "The task 2 has no reference",
    ):
        assert lost in told


@pytest.mark.parametrize(("rule", "selection"), [("Force_Best", "best"), ("Add_And_Delete", "primary")])
def test_the_submission_rule_becomes_the_selection(load, rule, selection):
    assert {phase.selection for phase in load("Force_Last", rule).competition.phases.all()} == {selection}


def test_a_phase_with_two_tasks_becomes_two_phases(load):
    phases = load("tasks: [1]", "tasks: [0, 1, 2]").competition.phases
    assert list(phases.values_list("slug", "feedback")) == [
        ("development", "blind"),
        ("final-phase-dev-task", "blind"),
        ("final-phase-final-task", "blind"),
    ]


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"benchmark": None}, "Pick the benchmark"),
        ({"benchmark": "sciclaimeval-task1"}, "The reference_data of Dev task: No file in it is gold"),
        ({"old": "version: 2\n"}, "version: Only bundles with"),
        ({"old": "2025-05-01", "new": "5"}, r"phases\[1\].end: Input should be a date"),
        ({"old": "dev/", "new": "../dev/"}, r"tasks\[0\].reference_data: '../dev/' points outside"),
        ({"old": "[1]", "new": "[7]"}, "`tasks` has 7"),
    ],
)
def test_what_cannot_be_imported_says_why(load, change, message):
    with pytest.raises((Declined, Refusal), match=message):
        load(**change)


def test_html_becomes_markdown():
    html = """<title>T</title><script>x()</script>
    <p>See <a href="https://example.org/a b">the <b>data</b></a>, a_b &lt;c&gt;
    <ol><li><p>One</p></li><li>Two</ol><pre><code>a  *b</code></pre>
    <table><tr><th>A<th>B<tr><td>1<td>2</table>"""
    assert [line.rstrip() for line in as_markdown(html).splitlines() if line.strip()] == [
        r"See [the **data**](https://example.org/a%20b), a\_b \<c\>",
        *("1. One", "2. Two", "```", "a  *b", "```", "| A | B |", "| --- | --- |", "| 1 | 2 |"),
    ]


def test_html_that_is_nested_too_deeply_is_refused():
    with pytest.raises(Declined, match="nested too deeply"):
        as_markdown("<div>x" * 2000)
