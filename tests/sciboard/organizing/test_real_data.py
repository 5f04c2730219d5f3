import pytest

from tests.needs import shared_data
from tests.support.builders import make_phase
from tests.support.panel import Panel

pytestmark = pytest.mark.django_db


def test_scivqa_runs_a_public_validation_split_beside_a_blind_test():
    test = shared_data("scivqa/test_2025-07-03_09-01.json").read_bytes()
    validation = shared_data("scivqa/validation_2025-03-27_18-34-44.json").read_bytes()
    phase = make_phase(benchmark="scivqa", gold=test, feedback="blind")
    panel, track = Panel.of(phase), phase.split.track
    assert "4,200" in panel.get("organize_split", phase.split_id)
    panel.post("organize_new_split", track.pk, name="validation", gold=validation, gold_is_public="on")
    live = {"time_zone": "UTC", "feedback": "public", "selection": "best", "ranking_metric": "avg_f1"}
    panel.post("organize_new_phase", track.splits.get(name="validation").pk, title="Dev", slug="dev", **live)
    assert phase.competition.phases.get(slug="dev").state == "open"
    refused = panel.post("organize_new_split", track.pk, name="copy", gold=test, gold_is_public="on")
    assert "share (4,200" in refused
