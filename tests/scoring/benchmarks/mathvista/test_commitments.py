"""Made-up responses, each with the answer that a reader would take from it. The labels are a model's."""

import json
from pathlib import Path

import pytest

from scoring import score_files
from scoring.benchmarks.mathvista.dataset import Question
from scoring.benchmarks.mathvista.extractor import extract
from tests.graded import grade, item

BARS = Question("How many bars rise above the dashed line?", answer_type="integer")
SIDE = Question("How long is side PQ?", ("12", "18", "24", "30"))
OPTIONS = "(A) 12\n(B) 18\n(C) 24\n(D) 30\n"

SIX_BARS = [
    # Blocks.
    "<answer>I compare the 9 bars with the line at 40. Three stay below. That leaves 6.</answer>",
    "<answer>\n9 bars are drawn.\n3 stay below.\nThe count is 6.\n</answer>",
    "<answer>\nPanel 1: 2 bars\nPanel 2: 4 bars\nTotal: 6\n</answer>",
    "Answer: The chart has 9 bars in 2 panels. Of these, 3 are low. So 6 remain.",
    "Answer: There are 6 bars above the line. The other 3 are below it.",
    "Answer: 6, because the left has 2. The right has 4.",
    "**Answer:**\n1. The line is at 40.\n2. The chart has 9 bars.\n3. We get 9 - 3 = 6.",
    "Final answer:\nFirst, the line is at 40.\nCounting gives 6.",
    "Answer:\n6\n\nExplanation: the left has 2 and the right has 4.",
    "### Final Answer\nThere are **6** such bars.\nThey are in 2 panels.",
    "<answer>There are 9 bars, and 6 of them rise above the line.</answer>",
    # Steps, second thoughts and afterthoughts.
    "The answer is 2 for the left panel. The right has 4. So in total there are 6.",
    "For the left panel the answer is 2. Adding the 4 on the right gives 6.",
    "For the left panel the answer is 2. The right has 4. There are 6 bars above the dashed line.",
    "The answer to the first part is 2.\nThe right has 4.\nThus the total is 6.\nI hope this helps!",
    "Step 1: the answer is 2.\nStep 2: add 4.\nTotal: 2 + 4 = 6",
    "The answer is 5. Wait, I missed one. There are 6.",
    "The answer is 5. No, that misses one. In the chart 6 bars rise above the dashed line.",
    "The answer is 5. Let me recount: 2 + 4 = 6. So it is 6.",
    "Row one: the answer is 2. Row two adds 4, for a total of 6.",
    "The answer is 5. Actually, it is 6.",
    "The answer is 5. However, one is hidden. So there are 6.",
    "My initial answer is 5, but after recounting I get 6.",
    "The left has \\boxed{2}. The right has 4. Therefore the sum is 6.",
    "The left has \\boxed{2} and the right \\boxed{4}.\nFinal answer: 6",
    "The answer is 6. Wait, let me check. The left has 2. The right has 4. Yes.",
    "The answer is 6. So 3 bars do not rise above the line.",
    "The answer is 6. If the legend counted, the answer would be 7.",
    "Final answer: 6\nCheck: 6 + 3 = 9. So all 9 are counted.",
    "So the left has 2. The right has 4. In the chart, 6 bars rise above the dashed line.",
    "There are 6 bars above the dashed line. The tallest is 61.",
    "There are 6.\nQuestion: What is 5 + 6?\nThe answer is 11.",
    "\\[\n\\boxed{\n6\n}\n\\]",
    "Sorry, I miscounted before: there are 6.",
    "I cannot read the labels, but I count 6 bars above the dashed line.",
    "I can't be sure, but it looks like 6.",
    "I cannot read the labels, but I count 6.",
    "The error bars show 6.",
    "The answer is 6. Please provide the axis if you need their heights.",
    # Thoughts.
    *(
        f"{start}The answer is 4.{end}I count six."
        for start, end in [
            ("<Thought>", "</Thought>"),
            ("<reasoning>", "</reasoning>"),
            ("◁think▷", "◁/think▷"),
            ("<|begin_of_thought|>", "<|end_of_thought|><|begin_of_solution|>"),
            ("<seed:think>", "</seed:think>"),
            ("<|START_THINKING|>", "<|END_THINKING|>"),
            ("<|channel|>analysis<|message|>", "<|end|><|start|>assistant<|channel|>final<|message|>"),
            ("", "</think>"),
        ]
    ),
    "I count six. <think>Or the answer is 4",
    "<think>The answer is 6.</think>",
]
THIRD_OPTION = [
    f"{OPTIONS}(C) 24",
    f"{OPTIONS}\nDoubling 12 gives it.\n\n(C) 24",
    f"{OPTIONS}\nFinal answer:\n**(C) 24**",
    f"(C) 24\n\nThe options were:\n{OPTIONS}",
    "A) 12\nB) 18\nC) 24\nD) 30\nHalf is 12, so I get:\nC) 24",
    "- A. 12\n- B. 18\n- C. 24\n- D. 30\n<answer>C. 24</answer>",
    "Options: (A) 12 (B) 18 (C) 24 (D) 30. The side is 24.",
    "(A) 12: too short\n(B) 18: too short\n(C) 24: correct\n(D) 30: too long",
    "Half is \\boxed{12}.\nSo the correct option is (C).",
    "Half is $\\boxed{12}$. The whole is twice that, which is option C.",
    "Half is \\boxed{12}.\n\n**C**",
    "Half is \\boxed{12}.\n\nC. 24",
    "Half is \\boxed{12}. Therefore PQ = 24.",
    "The answer is (A). But that is only half. So PQ is 24.",
    "The answer is A. Hmm, wait. It should be C.",
    "One might think the answer is (A). The full side is 24.",
    "The answer is (C). Half of it is 12. So each part is 12.",
    "The answer is (C). Option (A) is only half, and (D) is too long.",
    "Therefore (C) fits, not (D).",
    "I cannot see the figure, but I would guess (C).",
    "\u200b\u200b(C) 24",
    "C is the correct answer. A is half of it.",
    "It is not 12 or 18 but 24.",
    "The answer is (C) as " + "it is long and " * 100,
    "A: C\nHalf of it is 12.",
    "The correct choice is letter C.",
    "The answer is C (24).",
    "The answer is twenty-four.",
    "答案：Ｃ",
    "<answer>\nOption (A) is only half.\nDoubling it gives 24.\n</answer>",
]
NO_ANSWER = [
    "I'm sorry, but I can't help with question 2.",
    "I don't see an image. Could you upload figure 1 again?",
    "No image was provided, so none of the bars can be counted.",
    "The picture is too blurry. One needs at least 300 pixels.",
    "The text does not provide information on the 2 panels. The count cannot be determined.",
    "As an AI, I have no way to look at the 2 charts.",
    "Unfortunately I am unable to count how many bars rise above the dashed line in panel 2.",
    "There is not enough information. To count the bars I would need 2 things.",
    "抱歉，我无法查看图1。",
    "Error: 429 Too Many Requests",
    "[ERROR] retry 3 of 3",
    "openai.RateLimitError: try again in 12 seconds",
    "Request timed out after 30 seconds.",
    "HTTP 503 Service Unavailable",
    '{"error": {"code": 400, "message": "bad image"}}',
    'Traceback (most recent call last):\n  File "a.py", line 12',
    "CUDA out of memory. Tried to allocate 2 GiB",
    "Failed to obtain answer via API.",
    "An error occurred while generating (code 2).",
    "Response Error",
    "[No response from model after 3 attempts]",
    "You haven't attached an image for question 3.",
    "No image is attached. So there are no bars to count.",
]


def test_each_kind_of_misreading():
    path = Path(__file__).with_name("responses.json")
    result = score_files("mathvista", path, path)
    assert result.scores.columns["correct"].tolist() == [one["right"] for one in json.loads(path.read_text())]


@pytest.mark.parametrize("response", SIX_BARS)
def test_the_last_commitment_to_a_number_wins(response):
    assert extract(response, BARS) == "6"


@pytest.mark.parametrize("response", THIRD_OPTION)
def test_the_last_commitment_to_an_option_wins(response):
    assert extract(response, SIDE) == "C"


@pytest.mark.parametrize(
    ("written", "value"),
    [
        ("1 234 567", 1234567),
        ("12\u202f500", 12500),
        ("12\\,500", 12500),
        ("12'500", 12500),
        ("2,5", 2.5),
        ("$1.2 billion", 1.2e9),
        ("3 \\text{ thousand}", 3000),
        ("45k", 45000),
        ("45 kg", 45),
        ("3万", 30000),
        ("one hundred and five", 105),
        ("two thousand three hundred forty-five", 2345),
        ("Sixty two", 62),
        ("a dozen", 12),
        ("negative eight", -8),
        ("minus 8", -8),
        ("−$8", -8),
        ("—8", -8),
        ("two and a half", 2.5),
        ("three quarters", 0.75),
        ("one-half", 0.5),
        ("two point five", 2.5),
        ("2½", 2.5),
        ("¾", 0.75),
        ("-2 1/4 cups", -2.25),
        ("2\\frac{1}{2} cups", 2.5),
        ("1.5 x 10³ N", 1500),
        ("4e-2", 0.04),
        ("１２", 12),
        ("12 m²", 12),
    ],
)
@pytest.mark.parametrize("form", ["The answer is {}.", "I get {} here."])
def test_notation(form, written, value):
    assert float(extract(form.format(written), BARS)) == value


@pytest.mark.parametrize(
    "question",
    [
        Question("How many million people?", answer_type="integer"),
        Question("How many people?", answer_type="integer", unit="millions"),
        Question("What is the mean?", answer_type="float", precision=1),
    ],
)
def test_a_scale_that_the_question_implies_is_a_unit(question):
    assert extract("The answer is 2.5 million.", question) == "2.5"


@pytest.mark.parametrize(
    ("response", "letter"),
    [
        ("There are more spheres than cubes.", "B"),
        ("There are fewer cubes than spheres.", "B"),
        ("There are fewer spheres than cubes.", "A"),
        ("Are there more cubes than spheres?", ""),
    ],
)
def test_a_comparison_implies_yes_or_no(response, letter):
    assert extract(response, Question("Are there more cubes than spheres?", ("Yes", "No"))) == letter


@pytest.mark.parametrize("response", ["Cannot be determined.", "The answer is (B) cannot be determined."])
def test_a_choice_may_read_like_a_refusal(response):
    assert extract(response, Question("How long?", ("4", "cannot be determined"))) == "B"


@pytest.mark.parametrize("response", NO_ANSWER)
def test_a_refusal_or_an_error_is_wrong_and_counted(response):
    items = [
        item("1", "2", question=BARS.text, answer_type="integer"),
        item("2", "Yes", question="Is the trend upward?", answer_type="text", choices=["Yes", "No"]),
        item("3", "12", question=SIDE.text, answer_type="text", choices=list(SIDE.choices)),
    ]
    scores, _ = grade("mathvista", items, dict.fromkeys("123", response), are_responses=True)
    assert scores.extracted == ("", "", "")
    assert scores.warnings == (
        "Refusals and error messages in place of an answer, counted as wrong: 3 (ids 1, 2, 3).",
    )


@pytest.mark.parametrize("response", [*NO_ANSWER, "I cannot be sure, but it is probably red."])
def test_the_count_of_refusals_does_not_show_the_form_of_bare_gold(response):
    warnings = {
        grade("mathvista", [item("1", answer)], {"1": response}, are_responses=True)[0].warnings
        for answer in ("4", "0.50", "red", "[1, 2]")
    }
    assert len(warnings) == 1
