"""Each case is a gold answer, then texts that are right, then texts that are wrong."""

import json

import pytest

from scoring import get_benchmark, read_gold
from scoring.metrics.answer_accuracy import answers_item, is_right
from tests.needs import shared_data
from tests.scoring.metrics.chatty_answers import CHATTY_ANSWERS

UNANSWERABLE = "It is not possible to answer this question based only on the provided data."
OPTIONS = {"A": "The red line", "B": "The blue line", "C": "12", "D": "None of the above"}
CASES = [
    (
        "Yes",
        "Is the red line above the blue one?",
        [
            *("yes.", "True", "y", "**Yes**", "Answer: Yes, it is higher everywhere.", "Yes it is"),
            "<think>No, wait.</think>Yes",
            "Yes, no point of it is lower.",
            "The red line starts at 3 and the blue one at 2.\n\nFinal answer: yes",
            "Yes. It is not below the blue one at any point.",
            'Yes, the legend has "Yes" and "No" in it.',
            "No. Wait, I misread the legend. The answer is yes.",
        ],
        [
            *(
                "No",
                "Yes or no",
                "Yes/No",
                "yes no",
                "Yes. No.",
                "No\nYes",
                "Yes and no",
                "True or false",
                "",
            ),
            *("Not true", "1", UNANSWERABLE, "Yes, or maybe not", "Maybe yes, maybe no", "Yesterday"),
            "<think>Yes</think>No",
            "No, although the left panel says yes.",
        ],
    ),
    (
        "No",
        "",
        ["no", "FALSE", "No, it is not.", "No - it is lower", "No it isn't"],
        ["No data", "0", "Not sure"],
    ),
    (
        "A,C",
        "Which apply?",
        [
            *("AC", "C A", "c, a", "(A) and (C)", "['A', 'C']", "A\nC", "A & C", "Options A and C", "A. C."),
            *("A: The red line\nC: 12", "A) The red line, C) 12", "The red line and 12", "- A\n- C"),
            *(
                "The correct options are A and C.",
                "A and C are correct.",
                r"\boxed{A, C}",
                "A, C. Both rise.",
            ),
            "B is wrong. So the answer is A, C.",
        ],
        ["A", "ABC", "A or C", "A/C", "A\nB\nC", "cab", "The red line", "Either A or C.", "Not A and C"],
    ),
    (
        "B",
        "Which line is highest?",
        [
            *("b", "B.", "(B)", "B: The blue line", "The blue line", "Option B", "**B**", "The answer is B."),
            *("B, because A falls.", "The blue line is highest.", "It is B, not A.", "B. It reaches 12."),
            "The blue line is higher than the red line.",
        ],
        [
            *("AB", "A or B", "B or C", "A\nB", "Not B", "B is wrong", "B: The red line", "A B C D"),
            *("The red line or the blue line", "The red line is higher than the blue line."),
            "It could be A. It could be B.",
            "A: The red line\nB: The blue line\nC: 12\nD: None of the above",
        ],
    ),
    ("['A', 'B', 'C']", "Which apply?", ["ACB", "A,B,C"], ["AB", "ABCD"]),
    (
        "5",
        "How many lines cross 10 in Figure 3?",
        [
            *("5.0", "five", "Five lines.", "Approximately 5", "~5", "5%", "$5$", r"\boxed{5}", "Answer: 5."),
            *("There are 5 lines.", "In Figure 3, 5 lines cross 10.", "5 lines (red, blue and 3 others)"),
            *(
                "Five lines cross 10 in Figure 3.",
                "It is 5, not 6.",
                "I count 4. Wait, I missed one: it is 5.",
            ),
        ],
        [
            *(
                "5.01",
                "-5",
                "15",
                "50",
                "5 or 6",
                "4 or 5",
                "4, 5, 6",
                "4 5",
                "4-6",
                "between 4 and 6",
                "Not 5",
            ),
            *("4\n5", "It is not 5.", "More than 5", "There are 4 or 5 lines.", "5, maybe 6", "five or six"),
            *(
                "5 thousand",
                "It is 6, not 5.",
                "The answer is 5 or 6.",
                "4 lines or 5 lines",
                "Error 5: timed out",
            ),
        ],
    ),
    (
        "0.4",
        "What is y at x = 0.4?",
        ["The value of y at x = 0.4 is about 0.40.", ".4"],
        ["At x = 0.4, y is 0.7."],
    ),
    ("approximately -15.3", "", ["−15.3", "Around -15.30."], ["15.3", "-15.5", "-15"]),
    ("70%", "", ["70", "70 percent", "0.7", "seventy percent"], ["7", "0.7%", "71%"]),
    ("52,3%", "", ["52.3"], ["3%", "523"]),
    ("20k", "", ["20,000", "20K", "twenty thousand", "2e4", "2 × 10^4"], ["20", "200k"]),
    ("10^5", "", ["100000", "The value is about 10^5."], ["10", "10^4", "5"]),
    ("20 min", "", ["20", "20 minutes", "It takes 20 minutes in all."], ["20 seconds", "21 min"]),
    ("five", "", ["5", "There are 5 states."], ["4"]),
    (
        "between 0.5 and 0.6",
        "",
        ["0.55", "It is approximately 0.52.", "0.5-0.6", "from 0.50 to 0.60"],
        ["0.4", "0.61", "0.6", "0.4 to 0.7", "0.55 or 0.7"],
    ),
    ("-7 - -6", "", ["-6.5", "between -6 and -7"], ["6.5", "-13"]),
    ("More than 0.3", "", ["0.35", "above 0.30"], ["0.2", "less than 0.3"]),
    (
        "Red",
        "What colour is the box above the green one?",
        [
            *("red", "Red box", "The box above the green one is red.", "It is **red**.", "Red, not blue."),
            *("Red. The legend shows it.", "It is red, as the legend shows.", "Not blue but red."),
        ],
        [
            *(
                "Red or blue",
                "Red, blue, green",
                "red blue",
                "Red and blue",
                "red/blue",
                "Not red",
                "Reddish",
            ),
            *(
                "It is not red.",
                "The box is blue, unlike the red one.",
                "Blue\nRed",
                "It may be red or pink.",
            ),
            "It is red, but it could also be orange.",
        ],
    ),
    (
        "LSTM",
        "Which model is better, LSTM or CNN?",
        ["The LSTM model", "LSTM is better than CNN.", "The better model is the LSTM.", "LSTMs"],
        [
            *("Bi-LSTM", "LSTM+CRF", "CNN is better than LSTM.", "LSTM and CNN", "CNN outperforms LSTM."),
            *("CNN, LSTM", "LSTM CNN GRU", "The model that comes before the LSTM is GRU.", "LSTM CNN"),
            "The best models are CNN (a), LSTM (b), and GRU (c).",
        ],
    ),
    ("DiCoh model", "Which model wins?", ["DiCoh"], ["model", "DAP model"]),
    ("New York", "", ["NewYork", "It is New York."], ["York", "New"]),
    (
        "Precision, Recall, Fscore",
        "Which metrics are used?",
        [
            *("F-score, recall and precision", "The metrics used are Precision, Recall, and Fscore."),
            *("They are:\n\n1. Recall\n2. Precision\n3. F-score", "recall; Fscore; precision"),
        ],
        ["Precision, Recall", "Precision, Recall, Fscore, Accuracy", "Precision, Recall or Fscore"],
    ),
    ("2, 4, and 5", "", ["5, 4, 2", "Nodes 2, 4 and 5."], ["4 and 5", "2, 3, 4 and 5", "245"]),
    ("τ", "", ["τ", "The symbol is τ."], ["σ"]),
    ("折线图", "", ["Answer: 折线图"], ["柱状图"]),
    (
        UNANSWERABLE,
        "Who drew it?",
        [
            *(f"Answer: {UNANSWERABLE}", UNANSWERABLE.lower(), "Unanswerable", "This cannot be determined."),
            *("The figure does not provide enough information.", f"{UNANSWERABLE} No author is named."),
        ],
        [
            *("I don't know", "No", "5", f"{UNANSWERABLE} But it is probably 5.", f"Yes. {UNANSWERABLE}"),
            *(f"{UNANSWERABLE} Answer: B", "I cannot see the image, so I cannot answer."),
        ],
    ),
    (
        "Spanish",
        "Which language does the upper line show?",
        [
            "The upper line shows Spanish, and the lower one shows Dutch.",
            "Although Dutch starts higher, the upper line is Spanish.",
            "The upper line is the solid one, which represents Spanish.",
        ],
        [
            "The upper line shows Dutch, and the lower one shows Spanish.",
            "It is Dutch, which crosses Spanish.",
            "It is Dutch (the lower one is Spanish).",
            "It looks like Spanish at first, but it is Dutch.",
        ],
    ),
    (
        "30",
        "What does the green model score at step 8?",
        [
            "It goes from 20 at step 4 to 30 at step 8.",
            "Green scores 30. Red scores 20.",
            "Red: 20, green: 30",
        ],
        [
            *("It goes from 30 at step 4 to 40 at step 8.", "Green scores 20. Red scores 30."),
            *("Well above 30.", "It never reaches 30.", "It starts at 30 and ends at 40."),
        ],
    ),
    ("", "", [], ["", "anything"]),
]


@pytest.mark.parametrize(("gold", "question", "right", "wrong"), CASES, ids=[case[0][:20] for case in CASES])
def test_the_answer_that_a_text_commits_to_is_graded(gold, question, right, wrong):
    options = OPTIONS if gold in ("A,C", "B", "['A', 'B', 'C']") else {}
    missed = [text for text in right if not is_right(text, gold, question, options)]
    accepted = [text for text in wrong if is_right(text, gold, question, options)]
    assert (missed, accepted) == ([], [])


def test_gold_may_be_the_text_of_an_option_and_letters_need_no_options():
    assert is_right("B", "The blue line", options=OPTIONS)
    assert is_right("(c) and (a)", "A, C")
    assert not is_right("A", "A, C")


@pytest.mark.parametrize(
    "piece", ["5 ", "A, ", "a\n", "- a\n", "(", "could be ", "not ", "a. ", "1-", "yes "]
)
@pytest.mark.parametrize("gold", ["7", "B", "No", "Red", "red, blue", UNANSWERABLE])
def test_a_long_repetition_is_wrong(gold, piece):
    assert not is_right(piece * 20_000, gold, "How many?")


def test_chatty_answers_to_real_items():
    benchmark = get_benchmark("scivqa")
    gold = read_gold(benchmark, shared_data("scivqa/validation_2025-03-27_18-34-44.json"))
    items = {item.id[:6]: item for item in gold.items}
    missed, accepted = [], []
    for start, (right, wrong) in CHATTY_ANSWERS.items():
        missed += [text for text in right if not answers_item(benchmark, items[start], text)]
        accepted += [text for text in wrong if answers_item(benchmark, items[start], text)]
    assert (missed, accepted) == ([], [])


def test_it_agrees_with_the_team_that_marked_two_real_runs():
    benchmark = get_benchmark("scivqa")
    gold = read_gold(benchmark, shared_data("scivqa/validation_2025-03-27_18-34-44.json"))
    items = dict(zip(gold.ids, gold.items, strict=True))
    runs = [
        [
            (answers_item(benchmark, items[row["id"]], row["prediction"]), row["correct"])
            for row in map(json.loads, shared_data(f"scivqa/verdicts_{name}.jsonl").read_text().splitlines())
        ]
        for name in ("gpt4o_mini", "qwen_7b")
    ]
    both = [*runs[0], *runs[1]]
    assert sum(ours == theirs for ours, theirs in both) / len(both) >= 0.97
    assert sum(ours and not theirs for ours, theirs in both) / len(both) <= 0.012
    assert sum(ours for ours, _ in runs[0]) > sum(ours for ours, _ in runs[1])
