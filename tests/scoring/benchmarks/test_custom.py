import sys
from dataclasses import replace

import numpy as np
import pytest

from scoring import Metric, Refusal, get_benchmark, read_gold, score_files
from scoring.benchmarks import custom, custom_scorers
from scoring.benchmarks.kinds import KINDS
from tests.graded import grade, is_right, item
from tests.needs import shared_data


@pytest.mark.parametrize(
    ("options", "answer", "prediction", "right"),
    [
        ({}, "Red line", " red  line.", True),
        ({}, ["red", "crimson"], "crimson", True),
        ({}, "0.5", "0.50", False),
        ({"metrics": "option_letters"}, "A,C", "(c), a", True),
        ({"metrics": "option_letters"}, "A,C", "A", False),
        ({"metrics": "numeric_match"}, "1200", "1,200.0", True),
        ({"metrics": "numeric_match"}, "100", "101", False),
        ({"metrics": "numeric_match", "tolerance": "0.05"}, "0.2", "0.21", True),
        ({"metrics": "numeric_match", "tolerance": "0.05"}, "0.2", "0.2101", False),
        ({"metrics": "numeric_match", "tolerance": "0.05"}, "0.2", "1e999999999", False),
    ],
)
def test_matches(options, answer, prediction, right):
    assert is_right("custom", answer, prediction, options=options) == right


def test_macro_f1_over_three_classes():
    items = [item(str(number), label) for number, label in enumerate(["cat", "cat", "dog", "dog", "owl"])]
    answers = {"0": "Cat", "1": "dog", "2": "dog", "3": "fish"}
    _, summary = grade("custom", items, answers, options={"metrics": "macro_f1, exact_match"})
    assert summary.metrics == pytest.approx({"macro_f1": (2 / 3 + 1 / 2 + 0) / 3, "exact_match": 0.4})


def test_a_scorer_is_all_that_a_new_metric_needs(monkeypatch):
    def lengths(grading):
        return {"length": np.array([float(len(text)) for text, _ in grading.attempts])}

    longest = Metric(
        "longest", "Longest", compute=lambda columns, weights: columns["length"][weights > 0].max()
    )
    added = {"longest": custom_scorers.Scorer("Longest answer", lengths, (longest,))}
    kind = KINDS["text"]
    with monkeypatch.context() as patch:
        patch.setitem(KINDS, "text", replace(kind, scorers=lambda settings: kind.scorers(settings) | added))
        patch.delitem(sys.modules, custom.__name__)
        patch.setattr("scoring.benchmarks.custom", custom)
        items, answers = [item("1", "a"), item("2", "b")], {"1": "a", "2": "three"}
        _, summary = grade("custom", items, answers, options={"metrics": "longest,exact_match"})
    assert list(summary.metrics.items()) == [("longest", 5), ("exact_match", 0.5)]


def test_rouge_gives_the_values_of_scivqa():
    options = {"id": "instance_id", "prediction": "answer_pred", "metrics": "rouge"}
    files = shared_data("scivqa/test_2025-07-03_09-01.json"), shared_data("scivqa/baseline_predictions.csv")
    metrics = score_files(get_benchmark("custom", options), *files).summary.metrics
    assert metrics == pytest.approx({"rougeL.f1": 0.716796, "rouge1.f1": 0.717508}, abs=1e-6)


@pytest.mark.model
def test_bertscore():
    _, summary = grade("custom", [item("1", "Yes")], {"1": "No"}, options={"metrics": "bertscore"})
    assert summary.metrics == pytest.approx({"bertS.f1": 0.9993}, abs=1e-4)


def test_mapped_fields(tmp_path):
    (tmp_path / "gold.csv").write_text("Key,Truth,Paper ID,Topic\n1,a,p,x\n2,b,p,y\n3,c,q,y\n")
    (tmp_path / "run.csv").write_text("Key,prediction\n1,a\n2,b\n3,d\n")
    options = {"id": "Key", "answer": "Truth", "group": "Paper ID", "breakdowns": "Topic,Truth", "title": " "}
    benchmark = get_benchmark("custom", options)
    result = score_files(benchmark, tmp_path / "gold.csv", tmp_path / "run.csv")
    assert result.summary.breakdowns["Topic"]["y"] == {"items": 2, "metrics": {"exact_match": 0.5}}
    assert len(set(benchmark.units(result.gold))) == 2
    assert [one.reveals_gold for one in benchmark.breakdowns] == [False, True]
    assert benchmark.title


def test_the_first_metric_ranks_and_the_signature_names_them():
    benchmark = get_benchmark("custom", {"metrics": ["bertscore", "numeric_match"]})
    assert (benchmark.primary, benchmark.uses_model) == ("bertS.f1", True)
    assert "metrics:bertscore,numeric_match|tolerance:0.0" in benchmark.signature


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"metrics": "meteor"}, "cannot be 'meteor'. Choose from exact_match"),
        ({"colour": "red"}, "no option 'colour'. Its options are title"),
        ({"tolerance": "5%"}, "tolerance cannot be '5%'"),
        ({"tolerance": "nan"}, "tolerance cannot be 'nan'"),
        ({"inputs": "caption,Answer"}, "teams are shown"),
    ],
)
def test_bad_options(options, message):
    with pytest.raises(Refusal, match=message):
        get_benchmark("custom", options)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"group": "papr"}, "names 'papr'"),
        ({"id": "key"}, "no field .key"),
        ({"metrics": "numeric_match"}, "not a number"),
        ({"metrics": "macro_f1"}, "101 different answers"),
    ],
)
def test_gold_that_does_not_fit_the_options(tmp_path, options, message):
    path = tmp_path / "gold.csv"
    path.write_text("paper,answer\n" + "".join(f"p,word {number}\n" for number in range(101)))
    with pytest.raises(Refusal, match=message):
        read_gold(get_benchmark("custom", options), path)
