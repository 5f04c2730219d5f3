import json

import numpy as np
import pytest

from sciboard.bundles.exporting import write_bundle
from sciboard.bundles.importing import import_bundle
from sciboard.competitions.creation import add_phase, create_open_competition
from sciboard.competitions.gold_edits import Edit
from sciboard.competitions.phases import close_phase, update_phase
from sciboard.errors import Declined
from sciboard.submissions.corrections import propose_edits, publish
from sciboard.submissions.references import add_published_rows
from scoring import FromSums, ItemScores, Metric, Refusal, get_benchmark
from tests.support.builders import fresh, make_phase
from tests.support.panel import Panel

pytestmark = pytest.mark.django_db
FORM = {"title": "Test", "time_zone": "UTC", "feedback": "public", "selection": "best"}
REFUSED = "cannot rank by Pair accuracy"


def claims_phase(pairs, **fields):
    """Six claims, of which the first are paired."""
    records = [
        {"claim_id": f"c{n}", "claim": f"Claim {n}.", "label": ["Supported", "Refuted"][n % 2]}
        | {"claim_id_pair": f"p{n // 2}" if n < 2 * pairs else "no pair"}
        for n in range(6)
    ]
    return make_phase(benchmark="sciclaimeval-task1", gold=json.dumps(records).encode(), **fields)


def test_without_pairs_no_phase_ranks_by_pair_accuracy():
    phase = claims_phase(pairs=0)
    panel, chosen = Panel.of(phase), FORM | {"ranking_metric": "pair_accuracy"}
    assert "one of: Precision, Recall, Macro-F1, Accuracy." in panel.post("organize_phase", "test", **chosen)
    assert REFUSED in panel.post("organize_new_phase", phase.split_id, slug="other", **chosen)
    assert [one.ranking_metric for one in phase.competition.phases.all()] == ["precision"]


def test_each_part_needs_a_pair():
    phase = claims_phase(pairs=1)
    assert phase.ranking_metric == "pair_accuracy"
    with pytest.raises(Declined, match=f"{REFUSED}, which is undefined on the p.* part"):
        update_phase(phase=phase, actor=None, public_percent=50)
    assert fresh(phase).public_percent is None


def test_a_phase_that_was_stored_so_can_be_closed_but_its_bundle_is_refused(tmp_path):
    phase = claims_phase(pairs=0, ranking_metric="pair_accuracy")
    close_phase(phase=phase, actor=None)
    assert fresh(phase).closes_at
    write_bundle(competition=phase.competition, target=tmp_path / "out")
    with pytest.raises(Refusal, match=REFUSED):
        import_bundle(source=tmp_path / "out", actor=None, slug="copy")


def test_a_correction_cannot_take_the_last_pair_even_before_any_run():
    phase = claims_phase(pairs=1)
    version = propose_edits(split=phase.split, edits={"c0": Edit(drop=True)}, actor=None)
    with pytest.raises(Declined, match=REFUSED):
        publish(version=version, actor=None)
    update_phase(phase=phase, actor=None, ranking_metric="accuracy")
    publish(version=version, actor=None)
    assert fresh(phase).split.gold == version


def test_a_metric_that_only_an_empty_run_lacks_may_rank(monkeypatch):
    def grade(self, gold, predictions, context):
        answered = np.array([float(one in predictions.answers) for one in gold.ids])
        return ItemScores({"correct": answered, "answered": answered})

    benchmark = type(get_benchmark("verisciqa"))
    of_answered = Metric(
        "of_answered", "Of answered", compute=FromSums(lambda sums, _: sums["correct"] / sums["answered"])
    )
    monkeypatch.setattr(benchmark, "metrics", (*benchmark.metrics, of_answered))
    monkeypatch.setattr(benchmark, "grade", grade)
    phase = add_phase(split=make_phase().split, slug="other", actor=None, ranking_metric="of_answered")
    assert fresh(phase).ranking_metric == "of_answered"


def test_an_archived_board_ranks_by_a_figure_that_its_teams_have():
    [phase] = create_open_competition(
        slug="past", title="Past", benchmark_name="scivqa", golds={"test": None}
    )
    unpublished = add_phase(split=phase.split, slug="other", actor=None, ranking_metric="answer_accuracy")
    with pytest.raises(Declined, match="lack answer_accuracy"):
        add_published_rows(phase=unpublished, actor=None)
    add_published_rows(phase=phase, actor=None)
    with pytest.raises(Declined, match="lack answer_accuracy"):
        update_phase(phase=phase, actor=None, ranking_metric="answer_accuracy")


def test_a_correlation_may_rank_unless_the_gold_of_a_category_is_constant(monkeypatch):
    def grade(self, gold, predictions, context):
        said = np.array([ord(predictions.answers.get(one, "?")[0]) for one in gold.ids], dtype=float)
        wanted = np.array([ord(item.answers[0]) for item in gold.items], dtype=float)
        return ItemScores({"correct": 1.0 * (said == wanted), "said": said, "wanted": wanted})

    benchmark = type(get_benchmark("verisciqa"))
    pearson = Metric(
        "r", "Pearson", compute=lambda columns, _: np.corrcoef(columns["said"], columns["wanted"])[0, 1]
    )
    monkeypatch.setattr(benchmark, "metrics", (*benchmark.metrics, pearson))
    monkeypatch.setattr(benchmark, "grade", grade)
    records = [
        {
            "id": n,
            "question": f"{n}?",
            "answer": "AB"[n % 2],
            "domain": f"d{n // 2}",
            "figure_type": f"f{n % 2}",
        }
        for n in range(4)
    ]
    phase = make_phase(gold=json.dumps(records).encode())
    for metric in ("r", "mean(accuracy,r)", "mean(r by domain)"):
        update_phase(phase=phase, actor=None, ranking_metric=metric)
        assert fresh(phase).ranking_metric == metric
    with pytest.raises(Declined, match="undefined in a category on all items"):
        update_phase(phase=phase, actor=None, ranking_metric="mean(r by figure_type)")
