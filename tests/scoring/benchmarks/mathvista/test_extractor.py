import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from scoring import get_benchmark, read_gold, score_files
from scoring.benchmarks.mathvista.dataset import Question
from scoring.benchmarks.mathvista.extractor import extract
from tests.graded import grade, item
from tests.needs import shared_data

COLOURS = ("red", "green", "blue", "black")
ANGLES = ("30°", "45°", "60°", "90°")
ROOTS = ("2", "2√{3}", "\\frac{1}{2}", "4")
YES_NO = ("Yes", "No")
CHOICE_CASES = [
    (COLOURS, "B", "B"),
    (COLOURS, "c", "C"),
    (COLOURS, "B</s>", "B"),
    (COLOURS, "Red is low, so the correct answer option is D.<|im_end|>", "D"),
    (COLOURS, "The answer is (C).\n\nHint: Please answer.\nQuestion: And now?\nThe answer is (A).", "C"),
    (COLOURS, "Let me see.\n\nQuestion: Which is high?\nThe answer is (A).", "A"),
    (YES_NO, "A: No, there are fewer.", "B"),
    (COLOURS, "B. green\n\nThe red bar is shorter.", "B"),
    (COLOURS, "Blue", "C"),
    (COLOURS, "(A) is too short and (B) too long.\n\n**Answer: C**", "C"),
    (COLOURS, "Not (A).\n\n**Answer:** (D) black", "D"),
    (COLOURS, "Red is low.\n\n### Final Answer\n\n**B**", "B"),
    (COLOURS, "Red is low.\n\n✅ **Correct option: (C) blue**", "C"),
    (COLOURS, "The correct option letter is D, since red is low.", "D"),
    (COLOURS, "<think>The answer is A. No, wait.</think>It is the blue one.", "C"),
    (COLOURS, "<think>Maybe (A).</think><answer>B</answer>", "B"),
    (COLOURS, "Red is low. <|begin_of_box|>D<|end_of_box|>", "D"),
    (COLOURS, '```json\n{"reasoning": "red is low", "answer": "C"}\n```', "C"),
    (COLOURS, "The answer is A. Wait, I misread it. The answer is B.", "B"),
    (COLOURS, "The answer is a blue bar.", "C"),
    (COLOURS, "The answer is not (A). The tallest bar is blue, so option C is correct.", "C"),
    (COLOURS, "(A) red: low\n(B) green: high\n(C) blue: low\n\nTherefore, (B) fits.", "B"),
    (COLOURS, "The tallest bar is green.\n\nChoices:\n(A) red\n(B) green\n(C) blue\n(D) black", "B"),
    (COLOURS, "红色较低，所以答案是：C。", "C"),
    (COLOURS, "故选B", "B"),
    (COLOURS, "Sorry, I cannot determine whether it is red.", ""),
    (ANGLES, "Angle A is 30°, so\n\\[\n\\boxed{\\text{(C) } 60^\\circ}\n\\]", "C"),
    (ANGLES, "With $A = 30^\\circ$ we get $\\boxed{45^\\circ}$.", "B"),
    (ANGLES, "The answer is ∠B = 90°.", "D"),
    (ANGLES, "The answer is angle B = 90°.", "D"),
    (ANGLES, "The answer is:\n\n\\[\n\\textbf{(B)}\\ 45\n\\]", "B"),
    (ANGLES, "The angles are 30° and 90°.\n\nC", "C"),
    (ROOTS, "\\boxed{2\\sqrt{3}}", "B"),
    (ROOTS, "\\boxed{\\dfrac{1}{2}}", "C"),
    (ROOTS, "\\boxed{0.5}", "C"),
    (YES_NO, "No, there are 3 cubes and 2 spheres.", "B"),
    (YES_NO, "Yes. There is no sphere at all, and there are three cubes. They are red.", "A"),
    (YES_NO, "Yes, there are no spheres.", "A"),
    (YES_NO, "There are not more cubes than spheres.", "B"),
    (YES_NO, "There are more cubes than spheres.", "A"),
    (("A", "B", "C"), "Point C is a maximum.", "C"),
]
NUMBER_CASES = [
    ("7", "7"),
    ("-3.5", "-3.5"),
    ("12 cm", "12"),
    ("There are three cubes.", "3"),
    ("There are no cubes left.", "0"),
    ("The answer is $1,200.", "1200"),
    ("The answer is 3 + 4 = 7 cubes.", "7"),
    ("The answer is 5, because 9 - 4 = 5 and x = 2.", "5"),
    ("The answer is 1.5 × 10^3 N.", "1500"),
    ("**Step 1:** Count 9.\n**Step 2:** Remove 4.\n\n**Final Answer:** 5 objects", "5"),
    ("1. **Count 9 things**\n2. **Remove 4**\n\nThat leaves **5** of the 9 objects.", "5"),
    ("So\n\\[\n\\boxed{\\frac{3}{4}}\n\\]\nChecked in 2 ways.", "0.75"),
    ("\\boxed{x \\approx 2.58 \\text{ m/s}^2}", "2.58"),
    ("\\boxed{2\\sqrt{4} \\text{ cm}}", "4"),
    ("\\boxed{12{,}500}", "12500"),
    ("<think>The answer is 4.</think>\nThe range is 9 - 3 = 6.", "6"),
    ("<answer>\n42\n</answer>", "42"),
    ('{"short answer": "18", "solution": "6 rows of 3"}', "18"),
    ("The bars are 4 and 9.\nTheir sum is 13.\nHalf of it is 6.5.\nThe mean is therefore 6.5.", "6.5"),
    ("The left bar shows 4.\nThe right bar shows 9.\nThe difference is 5.", "5"),
    ("The tallest bar is 9. The others are 4 and 2. They are red.", "9"),
    ("In 2019 the value was 40.", "40"),
    ("答案为 15 厘米", "15"),
    ("I cannot tell from the picture.", ""),
    ("Therefore, it is 250.\n\nQuestion: What is 5 + 6?\n\nThe answer is 11.", "250"),
    ("It is 7.\nHint: Please answer and provide the final value, e.g., 1, 2, 3, at the end.", "7"),
]
FRAGMENTS = [
    *(
        "\\boxed{",
        "}",
        "{",
        "(",
        ")",
        "\\frac",
        "\\sqrt",
        "\\text{",
        "^",
        "**",
        "=",
        "/",
        "-",
        ",",
        ".",
        " ",
        "\n",
    ),
    *(
        "The answer is ",
        "</think>",
        "[",
        "]",
        "A",
        "(B)",
        "0",
        "9",
        "1e999",
        "²",
        "٣",
        "ſix",
        "İ",
        "\ud800",
        "one",
    ),
]


@pytest.mark.parametrize(("choices", "response", "letter"), CHOICE_CASES)
def test_choices(choices, response, letter):
    assert extract(response, Question("Are there more cubes than spheres?", choices)) == letter


@pytest.mark.parametrize(("response", "number"), NUMBER_CASES)
def test_numbers(response, number):
    assert extract(response, Question("How high is the tallest bar?", answer_type="float")) == number


@pytest.mark.parametrize("response", ["The answer is 2014 and 2016.", "\\boxed{[2014,2016]}"])
def test_lists(response):
    assert extract(response, Question(answer_type="list")) == "[2014, 2016]"


@pytest.mark.parametrize("model", ["bard", "llava_llama_2_13b", "random_guess"])
def test_verdicts_agree_with_the_authors(model):
    gold = read_gold(get_benchmark("mathvista"), shared_data("mathvista/testmini.json"))
    records = json.loads(shared_data(f"mathvista/output_{model}.json").read_text())
    responses = {pid: record["response"] or "" for pid, record in records.items()}
    scores, _ = grade("mathvista", gold.items, responses, are_responses=True)
    theirs = [records[pid]["true_false"] for pid in gold.ids]
    assert (scores.columns["correct"] == theirs).mean() >= 0.95


def test_a_response_without_a_choice_gets_the_nearest_but_a_blank_one_is_wrong():
    items = [item(pid, "No", choices=[*YES_NO]) for pid in "12"]
    scores, _ = grade("mathvista", items, {"1": "N/A", "2": " "}, are_responses=True)
    assert scores.columns["correct"].tolist() == [1, 0]
    assert scores.warnings == (
        "Responses that name no choice, given the nearest as the authors do: 1 (id 1).",
    )


def test_a_stated_letter_is_taken_from_every_vlmevalkit_response():
    workbook = shared_data("mathvista/vlmevalkit_llava_v1.5_7b_MathVista_MINI.xlsx")
    result = score_files("mathvista", shared_data("mathvista/testmini.json"), workbook)
    pairs = [
        (result.predictions.answers[one.id][0].removeprefix("The answer is "), extracted)
        for one, extracted in zip(result.gold.items, result.scores.extracted, strict=True)
        if one.fields["choices"]
    ]
    letters = [(stated, extracted) for stated, extracted in pairs if stated in ("A", "B")]
    assert len(letters) > 300
    assert all(stated == extracted for stated, extracted in letters)


@pytest.mark.parametrize("name", ["mathvista", "mathvista-boxed"])
@settings(derandomize=True, max_examples=150, deadline=None)
@given(response=st.lists(st.sampled_from(FRAGMENTS), max_size=15).map("".join))
def test_any_response_gets_a_verdict(name, response):
    items = [
        item("1", "4"),
        item("2", "0.5"),
        item("3", "[1, 2]"),
        item("4", "x"),
        item("5", "2", choices=[*ROOTS]),
    ]
    scores, _ = grade(name, items, dict.fromkeys("12345", response), are_responses=True)
    assert set(scores.columns["correct"]) <= {0, 1}
