import re

import pytest

from scoring import Item, get_benchmark, read_gold
from scoring.rewards import reward
from tests.needs import shared_data

CHOICE = {"question_type": "multi_choice", "answer_type": "text", "choices": ["30°", "45°"]}
NUMBER = {"question_type": "free_form", "answer_type": "float", "precision": 1}


@pytest.mark.parametrize(
    ("benchmark", "gold", "fields", "right", "wrong"),
    [
        ("scivqa", "A,C", {}, ["C, A"], ["A"]),
        ("scivqa", "-3", {}, ["-3.0"], ["3"]),
        ("verisciqa", "B", {}, ["b", "(B)"], ["A", ""]),
        ("sciclaimeval-task1", "Refuted", {}, ["not supported, since the bar is lower"], ["supported"]),
        ("sciclaimeval-task2", "evidence_id_2", {}, ["evidence_id_2"], ["evidence_id_1"]),
        ("mathvista", "45°", CHOICE, ["B", "45°", "ANSWER: B", "The answer is B"], ["A", "", "Answer: A"]),
        ("mathvista", "1.2", NUMBER, ["1.24", "The answer is 1.2", r"\boxed{1.2}"], ["1.3"]),
        ("mathvista-boxed", "45°", CHOICE, ["B", "ANSWER: B"], ["A"]),
        (
            "mathvista-boxed",
            "1.2",
            NUMBER,
            ["1.2", "6/5", "Solving gives 1.2", r"So it is \boxed{\frac{6}{5}}."],
            ["1.24"],
        ),
    ],
)
def test_the_reward_is_the_graders_verdict(benchmark, gold, fields, right, wrong):
    rewards = [
        reward(get_benchmark(benchmark), Item("1", (gold,), fields), answer) for answer in right + wrong
    ]
    assert rewards == [1.0] * len(right) + [0.0] * len(wrong)


def test_every_real_mathvista_answer_earns_its_reward():
    benchmark = get_benchmark("mathvista")
    items = read_gold(benchmark, shared_data("mathvista/testmini.json")).items
    # The authors' rule takes a capital, bare or in brackets, for an option's letter.
    plain = [item for item in items if not re.search(r"^[A-Z]$|\([a-zA-Z]\)", item.answers[0])]
    assert [item.id for item in plain if not reward(benchmark, item, item.answers[0])] == []
