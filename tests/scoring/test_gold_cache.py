import weakref

import numpy as np

from scoring import Breakdown, Gold, ItemScores, summarize
from scoring.gold_cache import cached_for
from scoring.statistics import bootstrap, resample
from tests.graded import item
from tests.sample_files import Exact

SCORES = ItemScores({"correct": np.array([1.0, 0.0, 1.0])})


def three_items():
    return Gold(tuple(item(one, "A", topic=topic) for one, topic in zip("123", "xxy", strict=True)))


def test_results_go_with_their_gold():
    gold = three_items()
    result = weakref.ref(cached_for(gold, "key", lambda: np.zeros(1)))
    assert result() is not None
    del gold
    assert result() is None


def test_categories_are_read_once_for_each_set_of_items():
    seen, gold = [], three_items()
    topic = Breakdown("topic", "Topic", lambda one: seen.append(one.id) or [one.fields["topic"]])
    benchmark = Exact(breakdowns=(topic,))
    for positions, accuracy in [(None, 0.5), ([0, 2], 1.0)] * 2:
        slices = summarize(benchmark, gold, SCORES, positions).breakdowns["topic"]
        assert slices["x"]["metrics"] == {"accuracy": accuracy}
    assert seen == ["1", "2", "3", "1", "3"]


def test_cached_draws_are_those_that_are_streamed(monkeypatch):
    gold, steps = three_items(), []
    first = resample(Exact(), gold, SCORES, seed=5)
    with monkeypatch.context() as patch:
        patch.delattr(bootstrap, "_blocks")
        again = resample(Exact(), gold, SCORES, progress=lambda *step: steps.append(step), seed=5)
    monkeypatch.setattr(bootstrap, "_CACHED_DRAW_BYTES", 0)
    streamed = resample(Exact(), gold, SCORES, seed=5)
    assert len({one.by_metric["accuracy"].tobytes() for one in (first, again, streamed)}) == 1
    assert steps[-1] == ("Resampling", 2000, 2000)
