from dataclasses import replace
from random import Random

import pytest

from scoring import Gold, GradingContext, ItemScores, Predictions, get_benchmark
from scoring.benchmarks.verisciqa import VeriSciQA
from scoring.metrics import bertscore
from scoring.regrading import regrade
from tests.graded import BUILT_IN, item, random_answer, random_item, stand_in_for_bertscore, without_fields
from tests.sample_files import Exact

ITEMS = 40


@pytest.fixture(autouse=True)
def no_model(monkeypatch):
    monkeypatch.setattr(bertscore, "bert_scores", stand_in_for_bertscore)


def contents(scores):
    columns = [(name, column.tobytes()) for name, column in scores.columns.items()]
    return columns, scores.extracted, scores.warnings, scores.method


def regraded_ids(benchmark, before, after, predictions):
    """The items that were graded, once the result is known to be that of grading them all."""
    earlier, gold, context = Gold(tuple(before)), Gold(tuple(after)), GradingContext()
    stored = ItemScores.from_bytes(benchmark.grade(earlier, predictions, context).to_bytes())
    expected, graded, grade = benchmark.grade(gold, predictions, context), [], benchmark.grade
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(benchmark, "grade", lambda part, *rest: graded.extend(part.ids) or grade(part, *rest))
        result = regrade(benchmark, gold, predictions, context, earlier_gold=earlier, earlier_scores=stored)
    assert contents(result) == contents(expected)
    return graded


def random_case(random, answers):
    items = [random_item(random, str(number), answers) for number in range(ITEMS)]
    items = without_fields(
        items, random.sample(["choices", "answer_type", "claim_id_pair"], random.randrange(2))
    )
    run = {
        str(number): tuple(random_answer(random, answers) for _ in range(random.randint(1, 3)))
        for number in random.sample(range(ITEMS + 3), ITEMS)
    }
    return items, Predictions(run, are_responses=random.random() < 0.7)


@pytest.mark.parametrize(("name", "options", "answers"), BUILT_IN)
def test_any_correction_gives_the_result_of_grading_everything(name, options, answers):
    benchmark = get_benchmark(name, options)
    for seed in range(40):
        random = Random(seed)
        before, predictions = random_case(random, answers)
        after = random.sample(before, ITEMS - random.randrange(2))
        for at in random.sample(range(len(after)), random.randrange(3)):
            after[at] = random_item(random, after[at].id, [*answers, "", "E"])
        after += [random_item(random, str(ITEMS + number), answers) for number in range(random.randrange(2))]
        regraded_ids(benchmark, before, after, predictions)


@pytest.mark.parametrize(("name", "options", "answers"), BUILT_IN)
def test_a_corrected_answer_costs_only_its_own_item(name, options, answers):
    benchmark = get_benchmark(name, options)
    for seed in range(5):
        random = Random(seed)
        before, predictions = random_case(random, answers)
        other = random.choice([answer for answer in answers if answer not in before[0].answers])
        graded = regraded_ids(
            benchmark, before, [replace(before[0], answers=(other,)), *before[1:]], predictions
        )
        if name == "sciclaimeval-task1":
            field = "claim_id_pair" if "claim_id_pair" in before[0].fields else "claim"
            pair = [one.id for one in before if one.fields[field] == before[0].fields[field] != "no pair"]
            assert graded == (pair or ["0"])
        elif benchmark.primary == "macro_f1":
            assert "0" in graded and len(graded) <= 1 + len(answers)
        else:
            assert graded == ["0"]


def test_dropping_and_reordering_grade_nothing():
    before = [item(one, "A") for one in "123"]
    predictions = Predictions({"1": ("A",), "3": ("B",)})
    assert regraded_ids(get_benchmark("verisciqa"), before, before[:0:-1], predictions) == []


def test_equal_numbers_that_are_spelled_differently_are_a_change():
    before, after = ([item("1", "1", choices=[one, 2])] for one in (1, 1.0))
    assert regraded_ids(get_benchmark("mathvista"), before, after, Predictions({"1": ("A",)}))


def test_one_untyped_item_changes_the_warnings_about_others():
    before = [item(one, "4", choices=None, answer_type="integer") for one in "12"]
    predictions = Predictions({"1": ("4",), "2": ("No idea.",)}, are_responses=True)
    after = [item("1", "4", choices=None), before[1]]
    assert regraded_ids(get_benchmark("mathvista"), before, after, predictions) == ["1", "2"]


class Derived(VeriSciQA):
    pass


@pytest.mark.parametrize("benchmark", [Exact(), Derived()])
def test_a_plugin_grades_everything(benchmark):
    before = [item("1", "A"), item("2", "B")]
    assert regraded_ids(benchmark, before, [item("1", "C"), before[1]], Predictions({"1": ("C",)})) == [
        "1",
        "2",
    ]


def test_one_gold_can_follow_several_earlier_ones():
    benchmark, context = get_benchmark("verisciqa"), GradingContext()
    predictions = Predictions({"1": ("A",), "2": ("A",)})
    gold = Gold((item("1", "A"), item("2", "A")))
    for answers in ("BA", "AB", "BB"):
        earlier = Gold(tuple(map(item, "12", answers)))
        scores = benchmark.grade(earlier, predictions, context)
        result = regrade(benchmark, gold, predictions, context, earlier_gold=earlier, earlier_scores=scores)
        assert result.columns["correct"].tolist() == [1, 1]
