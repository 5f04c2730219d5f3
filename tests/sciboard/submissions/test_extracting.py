import io
import json
from dataclasses import replace

import pytest

from sciboard.bundles.exporting import write_bundle
from sciboard.bundles.importing import import_bundle
from sciboard.chat.jobs import release_stranded_jobs
from sciboard.competitions.gold import current_gold
from sciboard.competitions.phases import close_phase, update_phase
from sciboard.errors import Declined
from sciboard.jobs.models import Job, Lane
from sciboard.submissions.corrections import propose_gold
from sciboard.submissions.intake import submit
from sciboard.submissions.status import status_of
from scoring import Gold
from tests.support import builders as build
from tests.support.builders import board_rows, fresh, work
from tests.support.chat_fixtures import endpoint, server  # noqa: F401
from tests.support.chat_server import fails, says
from tests.support.panel import Panel

# ruff: noqa: F811
pytestmark = pytest.mark.django_db
BY_MODEL = "response, extracted by the model sample-model"


@pytest.fixture
def phase(endpoint, server):
    """The gold is always 1, which the model finds and the rules do not."""
    server.usual = says("1")
    phase = build.mathvista_phase(4, total_quota=1)
    update_phase(phase=phase, actor=None, extraction_endpoint="local")
    return fresh(phase)


def upload(phase, team, last="It is 7."):
    rows = [{"pid": str(n), "response": text} for n, text in enumerate(["It is 7."] * 3 + [last])]
    file = build.upload_of(json.dumps(rows).encode())
    return submit(phase=fresh(phase), team=build.make_team(phase, team), upload=file)


def results(phase):
    return {row["name"]: (row["metrics"]["accuracy"], row["method"]) for row in board_rows(phase)}


def work_after_the_pause():
    Job.objects.update(not_before=None)
    work()


def correct_gold(phase):
    first, *rest = current_gold(phase.split).items
    gold = Gold((replace(first, answers=("2",)), *rest))
    propose_gold(split=fresh(phase.split), gold=gold, note="Sample", actor=build.make_organizer(phase))


def accuracies(run):
    return [one.scores.get().metrics["accuracy"] for one in run.evaluations.order_by("pk")]


def test_it_holds_up_no_scoring_lane_and_each_row_names_its_method(phase, server):
    run = upload(phase, "Alpha")
    build.send_mathvista(phase, build.make_team(phase, "Beta"), 2, items=4)
    work(Lane.GENERAL, Lane.QUICK)
    assert (status_of(fresh(run)), list(results(phase)), server.requests) == ("queued", ["Beta"], [])
    work(Lane.ENDPOINT)
    assert results(phase) == {"Alpha": (1, BY_MODEL), "Beta": (0.5, "extraction, as submitted")}
    assert len(server.requests) == 4


def test_equal_responses_share_an_extraction_and_a_correction_asks_nothing(phase, server):
    first = upload(phase, "Alpha")
    work()
    server.usual = says("3")
    second = upload(phase, "Beta", last="It is 8.")
    correct_gold(phase)
    work()
    assert (accuracies(first), accuracies(second), len(server.requests)) == ([1, 0.75], [0.75, 0.5], 5)


def test_a_scored_run_keeps_its_method_and_lends_no_scores_to_another(phase, server):
    update_phase(phase=phase, actor=None, extraction_endpoint="")
    by_rules = upload(phase, "Alpha")
    work()
    update_phase(phase=phase, actor=None, extraction_endpoint="local")
    by_model = upload(phase, "Beta")
    work()
    update_phase(phase=phase, actor=None, extraction_endpoint="")
    correct_gold(phase)
    work()
    assert (accuracies(by_rules), accuracies(by_model)) == ([0, 0], [1, 0.75])


def test_the_rules_read_what_the_endpoint_rejects(phase, server):
    server.script = {"It is 1.": [fails(400, "Too long")], "It is 7.": [says("NO ANSWER")]}
    run = upload(phase, "Alpha", last="It is 1.")
    work()
    assert results(phase) == {"Alpha": (0.75, BY_MODEL)}
    found_none, left = run.evaluations.get().warnings
    assert "found no answer, counted as wrong: 1" in found_none and "read by the rules: 1 (id 3)" in left


def test_an_outage_loses_no_upload_and_costs_no_quota(phase, server):
    server.script = {"It is 8.": [fails(503, "Down for repairs")] * 5}
    run = upload(phase, "Alpha", last="It is 8.")
    work()
    page = build.client_of(build.member_of(run.team)).get(run.get_absolute_url()).text
    assert "waits for the model" in page and "repairs" not in page
    for _ in range(4):
        assert status_of(fresh(run)) == "queued"
        work_after_the_pause()
    assert (status_of(fresh(run)), fresh(run).charge) == ("failed", "free")
    panel = Panel.of(phase)
    assert "Down for repairs" in panel.get("organize")
    panel.post("organize_retry_all")
    work()
    assert (results(phase), len(server.asked("It is 7."))) == ({"Alpha": (1, BY_MODEL)}, 3)


def test_a_run_is_not_stranded_when_the_endpoint_is_taken_away(phase, settings):
    run = upload(phase, "Alpha")
    work(Lane.QUICK)
    settings.ENDPOINTS = {}
    release_stranded_jobs()
    work(Lane.GENERAL)
    assert (status_of(fresh(run)), fresh(run).charge) == ("failed", "free")
    assert "no longer has" in Panel.of(phase).get("organize_phase", "test")
    close_phase(phase=fresh(phase), actor=None)


def test_the_setting_takes_only_a_named_endpoint_and_a_benchmark_that_extracts(phase, server):
    other = build.make_phase("other")
    assert "sample-model at" in Panel.of(phase).get("organize_phase", "test")
    assert "extraction_endpoint" not in Panel.of(other).get("organize_phase", "test")
    with pytest.raises(Declined, match="no endpoint named"):
        update_phase(phase=phase, actor=None, extraction_endpoint=server.url)
    with pytest.raises(Declined, match="not scored on"):
        update_phase(phase=other, actor=None, extraction_endpoint="local")


def test_a_bundle_does_not_turn_it_on(phase, tmp_path):
    write_bundle(competition=phase.competition, target=tmp_path / "bundle.zip")
    imported = import_bundle(
        source=io.BytesIO((tmp_path / "bundle.zip").read_bytes()), actor=None, slug="copy"
    )
    assert imported.competition.phases.get().extraction_endpoint == ""
    assert any("had a model extract" in note for note in imported.notes)
