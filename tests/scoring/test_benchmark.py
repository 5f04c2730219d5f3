import numpy as np
import pytest

from scoring import Benchmark, FromSums, Gold, ItemScores, Metric, get_benchmark, summarize
from scoring.rewards import reward
from scoring.statistics import resample
from tests.graded import item
from tests.sample_files import Exact, answers, refusal

GOLD = Gold(tuple(item(str(number), "yes") for number in range(4)))
SCORES = ItemScores({"correct": np.array([1.0, 1, 0, 0]), "tried": np.array([1.0, 1, 1, 0])})
WITH_MODEL = {
    "uses_model": True,
    "lane": "model",
    "prepares_gold": True,
    "needs_bertscore": True,
    "limits_answer_text": True,
    "grades_inline": False,
}
WITHOUT_MODEL = dict.fromkeys(WITH_MODEL, False) | {"lane": "quick", "grades_inline": True}


def needs(benchmark):
    return {name: getattr(benchmark, name) for name in WITH_MODEL}


class FirstReleasePlugin(Benchmark):
    """Uses only what release 0.1.0 offered."""

    metrics = (Metric("precision", "Precision"), Metric("accuracy", "Accuracy"))
    primary = "precision"
    as_percent = False
    uses_model = True

    def tallies(self, scores):
        return {**super().tallies(scores), "wrong": scores.columns["tried"] - scores.columns["correct"]}

    def aggregate(self, sums, count):
        precision = sums["correct"] / (sums["correct"] + sums["wrong"])
        return {"precision": precision, **super().aggregate(sums, count)}

    def confusion(self, sums):
        return {"yes": {"yes": sums["correct"], "no": sums["wrong"]}}

    def format(self, value):
        return f"{super().format(value)} points"


def test_a_plugin_for_the_first_release_scores_as_it_did():
    plugin = FirstReleasePlugin()
    summary = summarize(plugin, GOLD, SCORES)
    assert summary.metrics == {"precision": 2 / 3, "accuracy": 0.5}
    assert summary.confusion == {"yes": {"yes": 2, "no": 1}}
    assert resample(plugin, GOLD, SCORES, [0, 1, 3]).estimate("precision", 1).interval == (1, 1)
    assert plugin.format(0.5) == plugin.metric_named("precision").format(0.5) == "0.5000 points"
    assert plugin.metric_named("precision").higher_is_better


def test_a_plugin_has_no_early_metrics_unless_it_says_so_even_if_it_extends_a_built_in_benchmark():
    scivqa, custom = get_benchmark("scivqa"), get_benchmark("custom", {"metrics": "rouge,bertscore"})
    plugins = [type("Plugin", (type(scivqa),), {})(), type("Plugin", (type(custom),), {})(**custom._options)]
    assert [one.without_model() for one in (FirstReleasePlugin(), *plugins)] == [None] * 3
    assert [one.without_model().uses_model for one in (scivqa, custom)] == [False] * 2


def test_its_uses_model_still_decides_all_five():
    plugin = FirstReleasePlugin()
    assert needs(plugin) == WITH_MODEL == needs(Exact(uses_model=True))
    assert "limit of 1 MB" in refusal({"1": "x" * 1_100_000}, benchmark=plugin)
    assert reward(plugin, GOLD.items[0], "True") == 1


def test_it_can_add_a_declared_metric():
    class Extended(FirstReleasePlugin):
        metrics = (Metric("tried", "Tried", compute=FromSums.mean("tried")), Metric("precision", "Precision"))

        def aggregate(self, sums, count):
            return {"precision": sums["correct"] / sums["tried"]}

    assert summarize(Extended(), GOLD, SCORES).metrics == {"tried": 0.75, "precision": 2 / 3}


def test_a_metric_without_a_function_is_the_default_accuracy():
    assert summarize(Exact(metrics=(Metric("accuracy", "Right"),)), GOLD, SCORES).metrics == {"accuracy": 0.5}


@pytest.mark.parametrize(
    ("name", "options", "expected"),
    [
        ("scivqa", {}, WITH_MODEL),
        ("mathvista", {}, WITHOUT_MODEL),
        ("custom", {"metrics": "rouge"}, WITHOUT_MODEL),
        ("custom", {"metrics": "rouge,bertscore"}, WITH_MODEL),
    ],
)
def test_what_grading_needs_follows_from_the_metrics(name, options, expected):
    assert needs(get_benchmark(name, options)) == expected


@pytest.mark.parametrize("name", list(WITH_MODEL)[1:])
def test_each_need_can_be_declared_alone(name):
    declared = {name: WITH_MODEL[name]}
    benchmark = type("Plugin", (Exact,), declared)()
    assert needs(benchmark) == WITHOUT_MODEL | declared
    assert reward(benchmark, GOLD.items[0], "True") == (name == "grades_inline")
    if name != "limits_answer_text":
        assert answers({"1": "x" * 300_000}, ["1"], benchmark) == ["x" * 300_000]
