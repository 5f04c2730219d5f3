import csv
import json
import subprocess
import sys

import numpy as np
import pytest

from scoring import Gold, GradingContext, Item, Predictions, summarize
from scoring.benchmarks.scivqa import SciVQA
from tests.needs import ROOT, shared_data

OFFICIAL = [
    f"{group}.{part}" for group in ("rouge1", "rougeL", "bertS") for part in ("f1", "precision", "recall")
]


def tolerance(metric):
    return 1e-6 if metric.startswith("rouge") else 1e-5


def rows_of(name):
    with shared_data(f"scivqa/{name}").open(encoding="utf-8", newline="") as file:
        return json.load(file) if name.endswith(".json") else list(csv.DictReader(file))


def gold_of(rows):
    return Gold(tuple(Item(row["instance_id"], (row["answer"],), row) for row in rows))


def predictions_of(rows):
    return Predictions({row["instance_id"]: (row["answer_pred"],) for row in rows})


def assert_items_match(gold, scores, expected_rows):
    expected = {row["instance_id"]: row for row in expected_rows}
    for metric in OFFICIAL:
        wanted = [float(expected[item_id][metric]) for item_id in gold.ids]
        np.testing.assert_allclose(
            scores.columns[metric], wanted, rtol=0, atol=tolerance(metric), err_msg=metric
        )


@pytest.mark.model
@pytest.mark.parametrize("system", ["human", "baseline"])
def test_real_files_get_the_official_scores(system, bert_cache):
    gold = gold_of(rows_of("test_2025-07-03_09-01.json"))
    predictions = predictions_of(rows_of(f"{system}_predictions.csv"))

    scores = SciVQA().grade(gold, predictions, GradingContext(cache_dir=bert_cache))

    assert_items_match(gold, scores, rows_of(f"{system}_expected_items.csv"))
    expected, summary = rows_of("expected.json")[system], summarize(SciVQA(), gold, scores)
    by_type = summary.breakdowns["qa_pair_type"]
    assert by_type.keys() == expected["qa_pair_type"].keys()
    slices = [(by_type[name]["metrics"], wanted) for name, wanted in expected["qa_pair_type"].items()]
    for metrics, wanted in [(summary.metrics, expected["metrics"]), *slices]:
        for metric in [*OFFICIAL, "avg_f1"]:
            assert metrics[metric] == pytest.approx(wanted[metric], abs=tolerance(metric))


@pytest.mark.model
def test_edge_cases_get_the_official_scores(bert_cache):
    cases = rows_of("edge_cases.json")
    scores = SciVQA().grade(gold_of(cases), predictions_of(cases), GradingContext(cache_dir=bert_cache))
    assert_items_match(gold_of(cases), scores, cases)


def test_right_blank_repeated_and_missing_answers():
    gold = Gold(
        tuple(Item(name, ("the red line",), {}) for name in ("right", "blank", "repeated", "missing"))
    )
    answers = {"right": ("the red line",), "blank": (" ",), "repeated": ("the red line", "")}

    scores = SciVQA().grade(gold, Predictions(answers), GradingContext())

    assert {name: list(column) for name, column in scores.columns.items()} == {
        name: [1, 0, 0.5, 0] for name in SciVQA.item_metrics
    }
    assert set(summarize(SciVQA(), gold, scores).metrics.values()) == {0.375}


def test_columns_follow_the_papers_table():
    columns = SciVQA().columns
    assert [column.key for column in columns] == [*OFFICIAL, "avg_f1", "answer_accuracy"]
    assert [column.group for column in columns[::3]] == ["ROUGE-1", "ROUGE-L", "BERTScore", ""]


@pytest.mark.parametrize(
    ("value", "categories"),
    [("Line Chart, Heat Map,", ["line chart", "heat map"]), (["Tree", "tree"], ["tree"]), (None, [])],
)
def test_figure_types_are_split_and_lower_cased(value, categories):
    breakdown = next(one for one in SciVQA.breakdowns if one.name == "figure_type")
    assert breakdown.categories(Item("1", (), {"figure_type": value})) == categories


def test_the_unit_is_the_figure_or_else_the_item():
    fields = [{"figure_id": "f"}, {"figure_id": "f"}, {}, {"figure_id": ""}]
    units = SciVQA().units(Gold(tuple(Item(str(number), (), one) for number, one in enumerate(fields))))
    assert units[0] == units[1]
    assert len(set(units)) == 3


@pytest.mark.parametrize(
    "options", [[{"A": "2"}, {"B": 0}], [{"A": "2", "B": None}, {"A": None, "B": "0"}], {"A": "2", "B": "0"}]
)
def test_view_lists_options_in_every_shape(options):
    assert SciVQA().view({"answer_options": options}).options == (("A", "2"), ("B", "0"))


def test_view_links_only_to_the_web():
    assert SciVQA().view({"pdf_url": "https://example.org/1.pdf"}).credit_url == "https://example.org/1.pdf"
    assert SciVQA().view({"pdf_url": "javascript:alert(1)"}).credit_url == ""


def test_the_signature_is_complete_and_loads_nothing_heavy():
    program = (
        "import sys; from scoring.benchmarks.scivqa import SciVQA; print(SciVQA().signature);"
        "assert not {'torch', 'transformers', 'nltk', 'rouge_score', 'huggingface_hub'} & set(sys.modules)"
    )
    signature = subprocess.check_output([sys.executable, "-c", program], cwd=ROOT, text=True)
    assert set(signature.split("|")) >= {
        "grader:1",
        "stemming:porter",
        "model:roberta-large",
        "revision:722cf37b1afa9454edce342e7895e588b6ff1d59",
        "layer:17",
    }
