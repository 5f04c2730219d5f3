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
NESTED_ALIASES = "a0: &a0 x\n" + "\n".join(f"a{n + 1}: &a{n + 1} [*a{n}, *a{n}]" for n in range(60))
METADATA = '{"description": "Reference data", "version": "1.0", "author": "Sample Lab"}'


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
    assert (dev.daily_quota, dev.total_quota, dev.feedback, dev.selection) == (3, 100, "public", "latest")
    assert (final.opens_at, final.closes_at) == (datetime(2025, 5, 2, 13, 30, tzinfo=UTC), None)
    assert (final.slug, final.total_quota, final.feedback) == ("final-phase", 5, "public")
    assert (dev.split.gold.item_count, final.split.gold.item_count) == (4, 6)
    told = " ".join(imported.notes)
    for lost in (
        "scoring program",
        "docker_image",
        "phases.execution_time_limit",
        "The task 2 has no reference",
        "The gold of Dev task is truth.jsonl. Not used: ",
        "Development has no max_submissions, and gets Codabench's default of 100",
        "Development closes at 00:00 UTC on 2025-05-01",
        "Final Phase has hide_output, which on Codabench hides logs and output files but not scores",
    ):
        assert lost in told


@pytest.mark.parametrize(("rule", "selection"), [("Force_Best", "best"), ("Add_And_Delete", "primary")])
def test_the_submission_rule_becomes_the_selection(load, rule, selection):
    assert {phase.selection for phase in load("Force_Last", rule).competition.phases.all()} == {selection}


@pytest.mark.parametrize(
    ("lines", "quotas"),
    [
        ("", (5, 100)),
        ("max_submissions: 7", (5, 7)),
        ("max_submissions:", (5, None)),
        ("max_submissions_per_day: null\n    max_submissions: null", (None, None)),
        ("max_submissions_per_day: 0\n    max_submissions: 0", (None, None)),
        ("max_submissions: 7\n    max_submissions: 9", (5, 9)),
        ("<<: {max_submissions: 7, max_submissions_per_day: 2}\n    max_submissions: 9", (2, 9)),
        ("max_submissions: &most 7\n    max_submissions_per_day: *most", (7, 7)),
    ],
)
def test_quotas_are_those_that_codabench_reads(load, lines, quotas):
    final = load("max_submissions: 5", lines).competition.phases.get(slug="final-phase")
    assert (final.daily_quota, final.total_quota) == quotas


def test_a_hidden_leaderboard_shows_each_team_its_own_scores(load):
    phases = load("title: Results", "title: Results\n    hidden: True").competition.phases
    assert {phase.feedback for phase in phases.all()} == {"own"}


@pytest.mark.parametrize(
    ("end", "closes_at", "note"),
    [
        ("4-1-2025", datetime(2025, 4, 1, 23, 59, 59, tzinfo=UTC), "Here it is open for 24 hours"),
        ("2025-05-01T13:00:00+02:00", datetime(2025, 5, 1, 11, tzinfo=UTC), "which Codabench ignores"),
    ],
)
def test_a_deadline_that_differs_from_codabench_s_is_reported(load, end, closes_at, note):
    imported = load("2025-05-01", end)
    assert imported.competition.phases.get(slug="development").closes_at == closes_at
    assert note in " ".join(imported.notes)


def test_data_that_stayed_on_codabench_is_left_out(load):
    key = "41aa1a59-6257-441f-a49d-9a682e128209"
    imported = load("final.zip", f"{key}, input_data: {key}")
    assert [phase.slug for phase in imported.competition.phases.all()] == ["development"]
    assert "The task Final task has no reference data in the bundle" in " ".join(imported.notes)


@pytest.mark.parametrize("name", ["metadata", "metadata.json", "Metadata.txt", "metadata.yaml"])
def test_a_metadata_file_is_not_gold(load, tmp_path, name):
    (tmp_path / "dev" / name).write_text(METADATA)
    imported = load(benchmark="custom")
    assert imported.competition.phases.get(slug="development").split.gold.item_count == 4
    imported.competition.delete()
    (tmp_path / "dev/truth.jsonl").rename(tmp_path / "dev/truth.solution")
    with pytest.raises(Refusal, match=r"No file in it is gold.*truth\.solution"):
        load(benchmark="custom")


def test_a_metadata_file_with_questions_and_answers_is_gold(load, tmp_path):
    (tmp_path / "dev/truth.jsonl").rename(tmp_path / "dev/metadata.jsonl")
    assert "The gold of Dev task is metadata.jsonl." in " ".join(load().notes)


def test_a_phase_with_two_tasks_becomes_two_phases(load):
    phases = load("tasks: [1]", "tasks: [0, 1, 2]").competition.phases
    assert list(phases.values_list("slug", "feedback")) == [
        ("development", "public"),
        ("final-phase-dev-task", "public"),
        ("final-phase-final-task", "public"),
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
        ({"old": "2025-05-01", "new": "2025-03-01"}, "must open before it closes"),
        ({"old": "reference_data", "new": "input_data"}, "No task has `reference_data`"),
        ({"old": "version: 2", "new": "board: &BOARD {rank: 1}\ncolumn: *BOARD"}, "Only bundles with"),
        ({"old": "logo.png", "new": "*logo"}, "line 4: image is an alias of nothing"),
        ({"old": "image: logo.png", "new": "<<: logo.png"}, "merges something other"),
        ({"old": "image: logo.png", "new": NESTED_ALIASES}, "repeats too much through aliases"),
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
