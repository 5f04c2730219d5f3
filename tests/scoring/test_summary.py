import numpy as np

from scoring import Benchmark, Breakdown, Gold, ItemScores, summarize
from tests.graded import item

GOLD = Gold(
    (item("1", "", tags=["b", "a", "a"], odd=True), item("2", "", tags="a"), item("3", "", tags=None))
)
SCORES = ItemScores({"correct": np.array([1.0, 0.0, 0.5])})


class Tagged(Benchmark):
    breakdowns = (Breakdown("tags", "Tags"), Breakdown("odd", "Odd"), Breakdown("absent", "Absent"))


def test_an_item_counts_once_in_each_of_its_categories():
    summary = summarize(Tagged(), GOLD, SCORES)
    assert (summary.items, summary.metrics, summary.confusion) == (3, {"accuracy": 0.5}, None)
    assert summary.breakdowns == {
        "tags": {
            "a": {"items": 2, "metrics": {"accuracy": 0.5}},
            "b": {"items": 1, "metrics": {"accuracy": 1}},
        },
        "odd": {"true": {"items": 1, "metrics": {"accuracy": 1}}},
    }


def test_a_subset():
    summary = summarize(Tagged(), GOLD, SCORES, [1, 2])
    assert summary.metrics == {"accuracy": 0.25}
    assert summary.breakdowns == {"tags": {"a": {"items": 1, "metrics": {"accuracy": 0}}}}


def test_no_items_have_no_score():
    assert summarize(Tagged(), GOLD, SCORES, []).metrics == {"accuracy": None}
