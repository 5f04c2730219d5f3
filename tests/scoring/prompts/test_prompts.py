import re
from random import Random

import pytest

from scoring import Item, get_benchmark, read_gold
from scoring.prompts import prompter_for, task_text
from tests.needs import shared_data

BINARY = "closed-ended finite answer set binary visual"
OPEN = "closed-ended infinite answer set non-visual"
NO_ANSWER = "It is not possible to answer this question based only on the provided data."
COLOURS = {"options": ["red", "green", "blue", "grey"]}
LETTERED = {"answer_options": [{"A": "red"}, {"B": "green"}, {"C": "blue"}]}


def prompter(name, examples=()):
    return prompter_for(get_benchmark(name), examples)


@pytest.mark.parametrize("task", ["task1", "task2"])
def test_a_claim_comes_with_caption_and_context_but_never_the_operation(task):
    benchmark = get_benchmark(f"sciclaimeval-{task}")
    for item in read_gold(benchmark, shared_data(f"sciclaimeval/{task}_ground_truth.json")).items:
        text = task_text(benchmark, {**item.fields, "operation": "Swap rows", "context": "As we saw."})
        assert all(part in text for part in (item.fields["claim"].strip(), item.fields["caption"].strip()))
        assert "As we saw." in text
        assert "Swap rows" not in text
        assert ".png" not in text


def test_the_task_text_does_not_tell_question_types_apart():
    kinds = (BINARY, "unanswerable")
    (text,) = {task_text(get_benchmark("scivqa"), {"question": "Why?", "qa_pair_type": one}) for one in kinds}
    assert NO_ANSWER in text


def test_mathvista_asks_for_a_box_or_an_answer_line():
    benchmark = get_benchmark("mathvista")
    free = task_text(benchmark, {"question": "How far?", "answer_type": "float", "precision": 2.0})
    assert all(part in free for part in ("step by step", r"\boxed{}", "without units", "2 decimal places"))
    choice = task_text(benchmark, {"question": "Which?", "choices": ["3", "5"]})
    assert all(part in choice for part in ("step by step", "ANSWER: X", "A: 3\nB: 5"))


def test_a_custom_benchmark_is_asked_from_its_own_fields():
    benchmark = get_benchmark("custom", {"question": "ask", "inputs": "table"})
    text = task_text(benchmark, {"ask": "Sum?", "table": "1 2", "solution": "three"})
    assert "Sum?" in text
    assert "table: 1 2" in text
    assert "three" not in text


@pytest.mark.parametrize(
    ("name", "fields", "reply", "prediction"),
    [
        ("verisciqa", COLOURS, "b", "B"),
        ("verisciqa", COLOURS, "**C.** blue", "C"),
        ("verisciqa", COLOURS, "(D) grey, unlike A", "D"),
        ("verisciqa", COLOURS, "Green.", "B"),
        ("verisciqa", COLOURS, "A line rises, so C fits", "C"),
        ("verisciqa", COLOURS, "<think>A or B?</think>\nNot A.\n\n**Answer:**\nB\nas shown", "B"),
        ("verisciqa", COLOURS, r"So \boxed{D}", "D"),
        ("verisciqa", COLOURS, "Either B or C", "Either B or C"),
        ("scivqa", LETTERED, "C and A", "A,C"),
        ("scivqa", LETTERED, "CB", "B,C"),
        ("scivqa", LETTERED, "The answer is B: green.", "B"),
        ("scivqa", LETTERED, "C: Cannot be determined", "C"),
        ("scivqa", {}, "yes, it does.", "Yes"),
        ("scivqa", {}, "No pretraining", "No pretraining"),
        ("scivqa", {}, 'Answer: "0.35".', "0.35"),
        ("scivqa", {}, "This cannot be determined from the figure.", NO_ANSWER),
        ("scivqa", LETTERED, NO_ANSWER, NO_ANSWER),
        ("sciclaimeval-task1", {}, "**supported**", "Supported"),
        ("sciclaimeval-task1", {}, "The claim is not supported by the table.", "Refuted"),
        ("sciclaimeval-task1", {}, "It is not refuted", "It is not refuted"),
        ("sciclaimeval-task2", {}, "Evidence 2", "evidence_id_2"),
        ("sciclaimeval-task2", {}, "`evidence_id_1`, since evidence_id_2 differs", "evidence_id_1"),
        ("mathvista", {}, "So \\boxed{4}.", "So \\boxed{4}."),
    ],
)
def test_replies_are_brought_into_the_expected_form(name, fields, reply, prediction):
    assert prompter(name).shape(reply, fields) == prediction


def examples(question_type, figure_type, count):
    fields = {"qa_pair_type": question_type, "figure_type": figure_type, "question": "Is it?"}
    return [Item(str(n), (f"<{question_type}|{figure_type}|{n}>",), fields) for n in range(count)]


TRAINING = [
    *examples(BINARY, "tree", 3),
    *examples(BINARY, "line chart", 20),
    *examples(OPEN, "tree", 20),
    *examples("unanswerable", "tree", 20),
]


def ask(seed=0, **fields):
    prompt = prompter("scivqa", TRAINING).prompt({"question": "Why?", **fields}, Random(seed))
    return prompt, re.findall(r"<(.*)\|(.*)\|\d+>", prompt.system)


def test_examples_share_the_question_type_and_are_filled_up_from_other_figures():
    prompt, shown = ask(qa_pair_type=BINARY, figure_type="tree")
    assert shown == [(BINARY, "tree")] * 3 + [(BINARY, "line chart")] * 2
    assert BINARY in prompt.text
    assert "Yes or No" in prompt.text
    assert ask(qa_pair_type=BINARY, figure_type="Line chart")[1] == [(BINARY, "line chart")] * 5


def test_an_unanswerable_question_hides_its_type_among_mixed_examples():
    prompt, shown = ask(qa_pair_type="unanswerable", figure_type="tree")
    assert sorted(kind == "unanswerable" for kind, _ in shown) == [False] * 3 + [True] * 2
    assert "unanswerable" not in prompt.text + re.sub("<.*>", "", prompt.system)


def test_without_question_types_examples_follow_the_figure():
    prompt, shown = ask(figure_type="line chart")
    assert [figure for _, figure in shown] == ["line chart"] * 5
    assert "Question type" not in prompt.text


def test_the_seed_decides_the_examples():
    assert ask(1, qa_pair_type=OPEN) == ask(1, qa_pair_type=OPEN) != ask(2, qa_pair_type=OPEN)
