import numpy as np
import pytest

from scoring import Gold, get_benchmark, score_files, summarize
from tests.graded import grade, is_right, item
from tests.needs import shared_data

TASK1 = "sciclaimeval-task1"
PAIRS = [
    item("a", "Supported", claim_id_pair="1"),
    item("b", "Refuted", claim_id_pair="1"),
    item("c", "Supported", claim_id_pair="2"),
    item("d", "Refuted", claim_id_pair="2"),
]


def score(name, gold, predictions):
    return score_files(name, *(shared_data(f"sciclaimeval/{file}.json") for file in (gold, predictions)))


@pytest.mark.parametrize(
    ("gold", "predictions", "expected"),
    [
        ("task1_ground_truth", "task1_pred_format", [0.416667, 0.416667, 0.4, 2 / 5, 1 / 2]),
        ("task1_dev_60", "task1_dev_predictions", [0.850389, 0.85, 0.849958, 51 / 60, 22 / 30]),
    ],
)
def test_task1_reference_values(gold, predictions, expected):
    names = ["precision", "recall", "macro_f1", "accuracy", "pair_accuracy"]
    metrics = score(TASK1, gold, predictions).summary.metrics
    assert metrics == pytest.approx(dict(zip(names, expected, strict=True)), abs=1e-6)


def test_task2_reference_value():
    summary = score("sciclaimeval-task2", "task2_ground_truth", "task2_pred_format").summary
    assert summary.metrics == {"accuracy": 3 / 5}
    assert list(summary.breakdowns) == ["domain", "evi_type", "use_context", "operation"]


@pytest.mark.parametrize(
    ("prediction", "label"),
    [
        (" supported: the table agrees", "Supported"),
        ("REFUTED.", "Refuted"),
        ("Not supported, as row 2 shows", "Refuted"),
        ("not_supported", "Refuted"),
        ("Unsupported", "Refuted"),
    ],
)
def test_labels(prediction, label):
    assert is_right(TASK1, label, prediction)


def test_another_label_lowers_recall_and_no_precision():
    answers = {"a": "Supported", "b": "Refuted", "c": "It is supported", "d": "Refuted"}
    _scores, summary = grade(TASK1, PAIRS, answers)
    assert summary.metrics == pytest.approx(
        {"precision": 1, "recall": 0.75, "macro_f1": 5 / 6, "accuracy": 0.75, "pair_accuracy": 0.5}
    )
    assert summary.confusion == {
        "Supported": {"Supported": 1, "Refuted": 0, "Other": 1},
        "Refuted": {"Supported": 0, "Refuted": 2, "Other": 0},
    }
    assert get_benchmark("sciclaimeval-task1").complaint_about("unsure") == "not Supported or Refuted"


def test_repeats_are_averaged_and_an_absent_claim_fails_its_pair():
    _, summary = grade(TASK1, PAIRS, {"a": ["Supported", "Refuted"], "b": "Refuted", "c": "Supported"})
    assert (summary.metrics["accuracy"], summary.metrics["pair_accuracy"]) == (2.5 / 4, 0.5 / 2)


@pytest.mark.parametrize("fields", [{}, {"claim_id_pair": "no pair", "paper_id": "1", "claim": "Same."}])
def test_without_pairs_only_pair_accuracy_is_undefined(fields):
    items = [item("a", "Supported", **fields), item("b", "Refuted", **fields)]
    _, summary = grade(TASK1, items, {"a": "Supported", "b": "Supported"})
    assert summary.metrics == pytest.approx(
        {"precision": 0.25, "recall": 0.5, "macro_f1": 1 / 3, "accuracy": 0.5, "pair_accuracy": None}
    )


def test_a_pair_is_one_unit():
    first, second, third, fourth = get_benchmark(TASK1).units(Gold(tuple(PAIRS)))
    assert first == second != third == fourth


def test_many_sets_are_aggregated_at_once():
    benchmark = get_benchmark(TASK1)
    scores, _ = grade(TASK1, PAIRS, {"a": "Supported", "b": "Refuted", "c": "Refuted", "d": "?"})
    sets = np.array([[0, 1, 0, 1], [0, 1, 2, 3], [2, 3, 2, 3]])
    sums = {name: tally[sets].sum(axis=1) for name, tally in benchmark.tallies(scores).items()}
    together = benchmark.aggregate(sums, np.full(3, 4.0))
    assert list(together["pair_accuracy"]) == [1, 0.5, 0]
    for row, positions in enumerate(sets):
        alone = summarize(benchmark, Gold(tuple(PAIRS)), scores, list(positions)).metrics
        assert {name: values[row] for name, values in together.items()} == alone


@pytest.mark.parametrize("name", [TASK1, "sciclaimeval-task2"])
def test_nothing_that_reveals_the_label_is_public(name):
    benchmark = get_benchmark(name)
    assert not {"label", "operation", "claim_id_old", "claim_id_pair"} & set(benchmark.input_fields)
    assert [one.name for one in benchmark.breakdowns if one.reveals_gold] == ["operation"]


def test_the_view_has_the_licence_of_its_row():
    view = get_benchmark(TASK1).view(
        {"claim": "It rises.", "license_name": "CC0", "license_url": "file:///x"}
    )
    assert (view.question, view.licence, view.licence_url) == ("It rises.", "CC0", "")
