import csv
import json

import pyarrow
import pyarrow.parquet
import pytest

from scoring import get_benchmark, score_files
from tests.graded import grade, is_right, item
from tests.needs import shared_data

CHOICES = {"question_type": "multi_choice", "answer_type": "text", "choices": ["cat", "cart", "horse"]}


def score(model, gold=None):
    gold = gold or shared_data("mathvista/testmini.json")
    return score_files("mathvista", gold, shared_data(f"mathvista/output_{model}.json"))


@pytest.mark.parametrize(
    ("model", "right"),
    [("bard", 348), ("llava_llama_2_13b", 261), ("random_guess", 179), ("gpt4_2shot_code", 270)],
)
def test_the_authors_totals(model, right):
    result = score(model)
    assert result.summary.metrics == {"accuracy": right / 1000}
    assert result.scores.method == "extraction, as submitted"


@pytest.mark.parametrize("model", ["bard", "llava_llama_2_13b", "random_guess"])
def test_the_authors_breakdowns(model):
    published = json.loads(shared_data(f"mathvista/scores_{model}.json").read_text())
    ours = score(model).summary.breakdowns
    del published["average"]
    assert ours.keys() == published.keys()
    # The gold was relabelled in these since the authors scored the files.
    published["grade"].pop("daily life", None)
    if model != "random_guess":
        del published["skills"]
    for name, categories in published.items():
        for category, counts in categories.items():
            expected = {
                "items": counts["total"],
                "metrics": {"accuracy": counts["correct"] / counts["total"]},
            }
            assert ours[name][category] == expected, (name, category)


@pytest.mark.parametrize("suffix", ["csv", "parquet"])
def test_gold_as_a_table_scores_the_same(tmp_path, suffix):
    records = list(json.loads(shared_data("mathvista/testmini.json").read_text()).values())
    for record in records:
        record["precision"] = record["precision"] and float(record["precision"])
    path = tmp_path / f"gold.{suffix}"
    if suffix == "parquet":
        pyarrow.parquet.write_table(pyarrow.Table.from_pylist(records), path)
    else:
        with path.open("w", newline="", encoding="utf-8") as file:
            writer = csv.DictWriter(file, records[0])
            writer.writeheader()
            writer.writerows(records)
    assert score("bard", path).summary == score("bard").summary


@pytest.mark.parametrize(
    ("extraction", "choice"),
    [
        (" B ", "cart"),
        ("so (c), not (a)", "horse"),
        ("hose", "horse"),
        ("car", "cat"),
        ("D", "cat"),
        ("b", "cat"),
    ],
)
def test_multiple_choice(extraction, choice):
    assert is_right("mathvista", choice, extraction, **CHOICES)


@pytest.mark.parametrize(
    ("answer", "fields", "extraction", "right"),
    [
        ("5", {"answer_type": "integer"}, "5.9", True),
        ("5", {"answer_type": "integer"}, "5 cm", False),
        ("5", {"answer_type": "integer"}, "inf", False),
        ("5", {"answer_type": "integer"}, "nan", False),
        ("2.67", {"answer_type": "float", "precision": 2}, "2.675", True),
        ("1.2", {"answer_type": "float", "precision": 1.0}, "1.24", True),
        ("1.2", {"answer_type": "float", "precision": "2"}, "1.24", False),
        ("[1, 2]", {"answer_type": "list"}, "[1, 2]", True),
        ("[1, 2]", {"answer_type": "list"}, "[1,2]", False),
        ("cat", CHOICES, " ", False),
        ("5", {}, "5.0", True),
        ("0.50", {}, "0.501", True),
        ("0.50", {}, "0.54", False),
        ("Yes", {}, "Yes", True),
    ],
)
def test_free_form(answer, fields, extraction, right):
    assert is_right("mathvista", answer, extraction, **fields) == right


def test_repeats_are_averaged_and_absent_items_are_wrong():
    _, summary = grade("mathvista", [item("1", "4"), item("2", "5")], {"1": ["4", "3", "4", ""]})
    assert summary.metrics["accuracy"] == 0.25


def test_responses_show_what_was_extracted():
    items = [item(pid, "4", question_type="free_form", answer_type="integer") for pid in "123"]
    scores, _ = grade("mathvista", items, {"1": "I count 4.", "2": "No idea."}, are_responses=True)
    assert scores.extracted == ("4", "", "")
    assert scores.method.endswith("extracted by rules")
    assert scores.warnings == ("1 prediction counted as wrong: no answer was found in the response (id 2).",)
    assert "extractor:" in get_benchmark("mathvista").signature


def test_warnings_do_not_depend_on_bare_gold():
    first, second = (
        grade("mathvista", [item("1", answer)], {"1": "It is red."}, are_responses=True)[0].warnings
        for answer in ("4", "red")
    )
    assert first == second
    assert "`choices`" in first[0]


def test_a_multiple_choice_question_needs_its_choices():
    (problem,) = get_benchmark("mathvista").check_gold([item("7", "cat", question_type="multi_choice")])
    assert "id 7" in problem.what


def test_the_view_letters_the_choices_and_credits_the_source():
    view = get_benchmark("mathvista").view(
        {"question": "How long?", "unit": "cm", "choices": "['1', '2']", "metadata": {"source": "GeoQA+"}}
    )
    assert (view.question, view.options) == ("How long? (Unit: cm)", (("A", "1"), ("B", "2")))
    assert view.credit.startswith("GeoQA+")


def test_an_empty_extraction_column_is_named():
    items = [item(pid, "4", choices=None) for pid in "12"]
    (warning,) = grade("mathvista", items, {"1": "", "2": " "})[0].warnings
    assert "column is empty" in warning
    assert grade("mathvista", items, {"1": "", "2": "3"})[0].warnings == ()
