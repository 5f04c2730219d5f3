import numpy as np
import pytest

from sciboard.competitions.gold_checks import check_answers
from sciboard.errors import Declined
from scoring import Benchmark, Item, ItemScores, get_benchmark
from scoring.self_grading import unmatchable_answers

COLOURS = {"choices": ["red", "green"], "answer_type": "text"}


@pytest.mark.parametrize(
    ("name", "options", "fields", "answers", "expected"),
    [
        ("mathvista", {}, COLOURS, ["green", "B", "blue"], ["B", "blue"]),
        # Only the letter B picks the choice A.
        ("mathvista", {}, {"choices": ["B", "A"]}, ["A"], []),
        ("mathvista", {}, {"answer_type": "integer"}, ["3", "3.0", "three"], ["3.0", "three"]),
        ("mathvista", {}, {"answer_type": "float", "precision": 1}, ["1.25", "3", "3.0"], ["1.25", "3"]),
        # The first answer makes it a number, which the second then cannot be.
        ("mathvista", {}, {}, ["3", "three"], ["three"]),
        ("mathvista-boxed", {}, COLOURS, ["green"], []),
        ("mathvista-boxed", {"rules": "1.14"}, COLOURS, ["green", "blue"], ["blue"]),
        ("verisciqa", {}, {}, ["(b)", "E"], ["E"]),
        ("sciclaimeval-task1", {}, {}, ["Refuted", "Unclear"], ["Unclear"]),
        ("sciclaimeval-task2", {}, {}, ["evidence_id_2", "2"], ["2"]),
        ("scivqa", {}, {}, ["Any text", " "], [" "]),
        ("custom", {"metrics": "numeric_match"}, {}, ["1,000", "many"], ["many"]),
        ("custom", {"metrics": "rouge,numeric_match"}, {}, ["many"], []),
    ],
)
def test_each_accepted_answer_is_graded_by_itself(name, options, fields, answers, expected):
    found = unmatchable_answers(get_benchmark(name, options), [Item("x", tuple(answers), fields)])
    assert found == ({"x": expected} if expected else {})


class Numbers(Benchmark):
    name = title = "numbers"

    def grade(self, gold, predictions, context):
        right = [float(predictions.answers[item.id][0]) == float(item.answers[0]) for item in gold.items]
        return ItemScores({"correct": np.array(right, dtype=float)})


class Patterns(Benchmark):
    name = title = "patterns"

    def grade(self, gold, predictions, context):
        right = [f"={predictions.answers[item.id][0]}" in item.answers for item in gold.items]
        return ItemScores({"correct": np.array(right, dtype=float)})


def test_an_answer_on_which_a_plugin_fails_is_the_only_one_refused():
    items = [Item("a", ("1",), {}), Item("b", ("one",), {})]
    assert unmatchable_answers(Numbers(), items) == {"b": ["one"]}
    with pytest.raises(Declined, match="“one” on item b"):
        check_answers(Numbers(), items, {"a": items[0]})


def test_a_plugin_whose_gold_is_no_prediction_can_still_be_corrected():
    new = [Item("a", ("=2",), {})]
    assert unmatchable_answers(Patterns(), new) == {"a": ["=2"]}
    check_answers(Patterns(), new, {"a": Item("a", ("=1",), {})})
