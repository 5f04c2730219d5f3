import pytest

from scoring import GradingContext, Item, Predictions, get_benchmark, read_gold
from scoring.prompts import prompter_for
from scoring.prompts.guesses import most_frequent_guesses, random_guesses
from tests.needs import shared_data


def accuracy(benchmark, gold, guesses):
    predictions = Predictions({key: (text,) for key, text in guesses.items()}, are_responses=True)
    scores = benchmark.grade(gold, predictions, GradingContext())
    assert scores.warnings == ()
    return scores.columns["correct"].mean()


@pytest.mark.parametrize("name", ["mathvista", "mathvista-boxed"])
def test_mathvista_guesses_score_as_the_papers_do(name):
    benchmark = get_benchmark(name)
    gold, prompter = read_gold(benchmark, shared_data("mathvista/testmini.json")), prompter_for(benchmark)
    chance = random_guesses(prompter, gold.items, 0)
    frequent = most_frequent_guesses(prompter, gold.items, gold.items)
    # Lu et al. report 17.9 and 26.3. Chance has a standard error of 1.1 points here.
    assert accuracy(benchmark, gold, chance) == pytest.approx(0.179, abs=0.03)
    assert accuracy(benchmark, gold, frequent) == pytest.approx(0.263)


def test_the_seed_decides_a_random_guess_and_the_order_does_not():
    prompter = prompter_for(get_benchmark("sciclaimeval-task1"))
    items = [Item(str(n), (), {}) for n in range(40)]
    guesses = random_guesses(prompter, items, 1)
    assert set(guesses.values()) == {"Supported", "Refuted"}
    assert random_guesses(prompter, items[::-1], 1) == guesses != random_guesses(prompter, items, 2)


def test_scivqa_answers_are_counted_by_question_type():
    benchmark = get_benchmark("scivqa")
    gold = read_gold(benchmark, next(shared_data("scivqa").glob("validation_*.json"))).items
    guesses = most_frequent_guesses(prompter_for(benchmark), gold, gold)
    by_type = {item.fields["qa_pair_type"]: guesses[item.id] for item in gold}
    assert by_type["closed-ended finite answer set binary visual"] == "Yes"
    assert by_type["closed-ended infinite answer set non-visual"] == "5"
    assert by_type["unanswerable"] == "Yes", "its type is withheld, as from a model"
    assert all(guesses[item.id][0] in "ABCD" for item in gold if item.fields["answer_options"])
