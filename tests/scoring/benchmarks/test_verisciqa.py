import json

import pytest

from scoring import get_benchmark, score_files
from tests.graded import grade, is_right, item


@pytest.mark.parametrize("prediction", ["B", " b\n", "(B)", "B.", "B) the red line"])
def test_forms_of_a_letter(prediction):
    assert is_right("verisciqa", "B", prediction)


@pytest.mark.parametrize("prediction", ["Blue", "B,C", "The answer is B", "E", "2"])
def test_anything_else_is_wrong_and_counted(prediction):
    items = [item("0", "B"), item("1", "B"), item("2", "B"), item("3", "B")]
    _, summary = grade("verisciqa", items, {"0": prediction, "1": "B", "2": "A"})
    assert summary.metrics == {"accuracy": 0.25}
    assert get_benchmark("verisciqa").complaint_about(prediction) == "not one letter from A to D"


def test_rows_are_numbered_and_other_names_can_be_mapped(tmp_path):
    rows = [{"solution": "A", "subject": "physics"}, {"solution": "C", "subject": "biology"}]
    (tmp_path / "gold.jsonl").write_text("\n".join(map(json.dumps, rows)))
    (tmp_path / "run.csv").write_text("id,prediction\n0,A\n1,D\n")
    rename = {"solution": "answer", "subject": "domain"}
    summary = score_files("verisciqa", tmp_path / "gold.jsonl", tmp_path / "run.csv", rename=rename).summary
    assert summary.breakdowns == {
        "domain": {
            "biology": {"items": 1, "metrics": {"accuracy": 0}},
            "physics": {"items": 1, "metrics": {"accuracy": 1}},
        }
    }


def test_gold_that_is_no_letter_is_named_by_id_and_not_quoted():
    (problem,) = get_benchmark("verisciqa").check_gold([item("0", "A"), item("1", "secret"), item("2", "")])
    assert "(id 1)" in str(problem)
    assert "secret" not in str(problem)


@pytest.mark.parametrize("options", [["up", "down"], ["A. up", "B. down"], {"A": "up", "B": "down"}])
def test_options_are_lettered_once(options):
    assert get_benchmark("verisciqa").view({"options": options}).options == (("A", "up"), ("B", "down"))
