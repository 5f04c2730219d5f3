import json

import pytest

from scoring import get_benchmark, read_gold
from scoring.answers.arithmetic import evaluate
from tests.graded import grade, is_right, item
from tests.needs import shared_data


def test_the_verdicts_of_evalscope():
    gold = read_gold(get_benchmark("mathvista-boxed"), shared_data("mathvista/testmini.json"))
    cases = json.loads(shared_data("mathvista/boxed_cases.json").read_text())
    scores, summary = grade("mathvista-boxed", gold.items, {case["pid"]: case["response"] for case in cases})
    verdicts = dict(zip(gold.ids, scores.columns["correct"], strict=True))
    assert len(cases) == 47
    assert [case for case in cases if verdicts[case["pid"]] != case["correct"]] == []
    assert summary.metrics["accuracy"] == 34 / 1000


@pytest.mark.parametrize(
    ("response", "right"),
    [
        (r"\boxed{3}. The final answer is $4$. I hope it is correct.", True),
        (r"\boxed{4} but the answer is 3", True),
        ("the answer is 4, no, the answer is 3", False),
        ("答案是 4", True),
        ("The answer is 4 apples", False),
        (r"\boxed{4.0003}", True),
        (r"\boxed{4.0005}", False),
        (r"\boxed{0.04}", True),
        (r"\boxed{4\,\text{cm}^2}", True),
        (r"\boxed{\text{four}}", True),
        (r"\boxed{4", True),
        (r"\boxed{len('four')}", False),
    ],
)
def test_responses_to_a_question_whose_answer_is_4(response, right):
    assert is_right("mathvista-boxed", "4", response) == right


def test_gold_is_the_first_of_equal_choices():
    fields = {"choices": ["9", "18", "18"]}
    assert is_right("mathvista-boxed", "18", "ANSWER: B", **fields)
    assert not is_right("mathvista-boxed", "18", "ANSWER: C", **fields)
    assert not is_right("mathvista-boxed", "18", r"\boxed{18}", **fields)


def test_letters_after_e():
    assert is_right("mathvista-boxed", "7", "**ANSWER: (g)**", choices=list("1234567"))


@pytest.mark.parametrize(
    ("expression", "value"),
    [
        (r"\frac{\sqrt{36}}{4}", 1.5),
        (r"\frac12", 0.5),
        (r"3\frac{1}{2}", 3.5),
        (r"2\sqrt[3]{-8}", -4),
        (r"2\pi", 6.2831853),
        (r"1.5\times10^{-2}", 0.015),
        ("-2^2+12/2*3-1", 13),
        ("2^3^2", 512),
    ],
)
def test_arithmetic(expression, value):
    assert evaluate(expression) == pytest.approx(value)


@pytest.mark.parametrize(
    "expression",
    ["9^{9^{9}}", "1/0", r"\sqrt{-1}", "(-8)^{0.5}", "1e999", "9!", "x", "(1", "", "(" * 120, "(" * 10_000],
)
def test_what_has_no_finite_value(expression):
    assert evaluate(expression) is None


@pytest.mark.parametrize("rules", ["1.4", "1.14"])
def test_responses_without_a_box_are_counted(rules):
    items = [item(pid, "4", choices=None) for pid in "1234"]
    responses = {"1": "It is 4.", "2": r"\boxed{4}", "3": "ANSWER: 4", "4": ""}
    (warning,) = grade("mathvista-boxed", items, responses, options={"rules": rules})[0].warnings
    assert warning.startswith(r"Responses with no box (`\boxed{}`) and no `ANSWER:` line: 1 (id 1).")
