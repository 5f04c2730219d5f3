from scoring import Gold, GradingContext, Item, Predictions
from scoring.metrics.answer_match import match_scorer, same_text
from scoring.metrics.references import score_items
from scoring.metrics.rouge import rouge_scores


def score(references, answers, scorer=rouge_scores):
    gold = Gold(tuple(Item(name, accepted, {}) for name, accepted in references.items()))
    columns = score_items(scorer, gold, Predictions(answers), GradingContext())
    return {name: list(column) for name, column in columns.items()}


def test_precision_and_recall_come_from_the_reference_with_the_best_f1():
    columns = score({"1": ("a", "a b c x", "a b c d e f g h i j k l")}, {"1": ("a b c d",)})
    assert columns["rouge1.f1"] == columns["rouge1.precision"] == columns["rouge1.recall"] == [0.75]


def test_each_metric_chooses_its_own_reference():
    columns = score({"1": ("d c b a", "a b c x")}, {"1": ("a b c d",)})
    assert (columns["rouge1.recall"], columns["rougeL.recall"]) == ([1], [0.75])


def test_the_first_reference_wins_a_tie():
    assert score({"1": ("a", "a b c d")}, {"1": ("a b",)})["rouge1.precision"] == [0.5]


def test_repeats_are_averaged_and_missing_items_score_zero():
    references = {"missing": ("a",), "repeated": ("a", "b"), "once": ("c",)}
    answers = {"once": ("c",), "repeated": ("b", "a", "x", "b"), "unknown": ("a",)}
    assert score(references, answers, match_scorer("match", same_text)) == {"match": [0, 0.75, 1]}


def test_no_predictions_at_all():
    assert score({"1": ("a",)}, {})["rougeL.f1"] == [0]
