import numpy as np
import pytest
from scipy.stats import pearsonr

from scoring import (
    Benchmark,
    Breakdown,
    Display,
    FromSums,
    Gold,
    Item,
    ItemScores,
    Mean,
    Metric,
    Refusal,
    summarize,
)
from scoring.means import find_metric, with_means
from scoring.metric import Prepared
from scoring.statistics import resample
from scoring.verdicts import with_judged_accuracy

SEED = 7
# The last language is so rare that a third of the resamples lack it, and one item has none.
LANGUAGES = np.array(["en"] * 24 + ["de"] * 13 + ["zh"] * 2 + [""])
GOLD = Gold(
    tuple(
        Item(f"{n:02}", ("",), {"language": str(one), "half": n % 2, "tags": ["all", *["low"] * (n < 10)]})
        for n, one in enumerate(LANGUAGES)
    )
)
random = np.random.default_rng(SEED)
CORRECT, SAID, WANTED = random.integers(0, 2, 40) * 1.0, random.random(40), random.random(40)
SCORES = ItemScores({"correct": CORRECT, "said": SAID, "wanted": WANTED})


def correlation(columns, weights):
    covariance = np.cov(columns["said"], columns["wanted"], fweights=weights, ddof=0)
    spread = covariance[0, 0] * covariance[1, 1]
    return covariance[0, 1] / np.sqrt(spread) if spread > 1e-20 else np.nan


class Plugin(Benchmark):
    name = title = "plugin"
    metrics = (
        Metric("accuracy", "Accuracy", compute=FromSums.mean("correct")),
        Metric("r", "Pearson", compute=correlation, display=Display("fraction", 4)),
        Metric("size", "Size", compute=Prepared(lambda columns: lambda w: w @ columns["said"] / w.sum())),
        Metric("error", "Error", compute=FromSums.mean("wanted"), higher_is_better=False),
    )
    breakdowns = tuple(Breakdown(name, name.title()) for name in ("language", "half", "tags"))

    def units(self, gold):
        return [f"{n // 2:02}" for n in range(len(gold.items))]


def expected(metric, at):
    if metric == "r":
        return pearsonr(SAID[at], WANTED[at]).statistic
    return {"accuracy": CORRECT, "size": SAID}[metric][at].mean()


def by_language(metrics, at):
    groups = [at[LANGUAGES[at] == one] for one in ("en", "de", "zh")]
    return np.mean([expected(metric, group) for group in groups if len(group) for metric in metrics])


def figures(name, positions=None, scores=SCORES):
    return summarize(with_means(Plugin(), [name]), GOLD, scores, positions)


@pytest.mark.parametrize("positions", [np.arange(40), np.arange(4, 30)], ids=["all", "a part without zh"])
def test_every_metric_and_every_category_that_a_part_has_weighs_the_same(positions):
    wanted = {
        "mean(accuracy,r)": (expected("accuracy", positions) + expected("r", positions)) / 2,
        "mean(accuracy by language)": by_language(["accuracy"], positions),
        "mean(r,size by language)": by_language(["r", "size"], positions),
    }
    assert {name: figures(name, positions).metrics[name] for name in wanted} == pytest.approx(wanted)


def test_a_category_has_the_mean_of_its_own_items():
    name = "mean(accuracy by language)"
    odd = figures(name).breakdowns["half"]["1"]["metrics"]
    assert odd[name] == pytest.approx(by_language(["accuracy"], np.arange(1, 40, 2)))


def test_overlapping_categories_average_to_the_mean():
    name = "mean(accuracy by tags)"
    summary = figures(name)
    shown = [one["metrics"][name] for one in summary.breakdowns["tags"].values()]
    assert shown == pytest.approx([CORRECT.mean(), CORRECT[:10].mean()])
    assert summary.metrics[name] == pytest.approx(np.mean(shown))


def test_a_run_gains_nothing_by_making_a_category_undefined():
    flat = ItemScores({**SCORES.columns, "said": np.where(LANGUAGES == "de", 0.5, SAID)})
    metrics = figures("mean(r by language)", scores=flat).metrics
    assert metrics["mean(r by language)"] is None
    assert metrics["r"] is not None


def test_a_resample_draws_once_for_all_metrics_and_categories():
    names = ["mean(accuracy,r)", "mean(accuracy,size by language)", "mean(r by language)"]
    replicates = resample(with_means(Plugin(), names), GOLD, SCORES, seed=SEED).by_metric
    bits, lacking = np.random.PCG64(SEED), 0
    for turn in range(40):
        units = [(int(bits.random_raw()) >> 32) * 20 >> 32 for _ in range(20)]
        drawn = np.array([2 * unit + half for unit in units for half in (0, 1)])
        lacking += "zh" not in LANGUAGES[drawn]
        # One item, however often it is drawn, has no correlation.
        varied = [one for one in ("en", "de", "zh") if len(set(drawn[LANGUAGES[drawn] == one])) > 1]
        assert [replicates[name][turn] for name in names] == pytest.approx(
            [
                (expected("accuracy", drawn) + expected("r", drawn)) / 2,
                by_language(["accuracy", "size"], drawn),
                by_language(["r"], drawn[np.isin(LANGUAGES[drawn], varied)]),
            ],
            abs=1e-6,
        )
    assert 0 < lacking < 40
    assert np.isfinite(replicates["mean(r by language)"]).all()


def test_a_mean_changes_no_other_figure_and_no_signature():
    plain, extended = Plugin(), with_means(Plugin(), ["mean(accuracy by language)"])
    before, after = (resample(one, GOLD, SCORES).by_metric for one in (plain, extended))
    assert all(np.array_equal(before[name], after[name], equal_nan=True) for name in before)
    assert extended.signature == plain.signature
    assert with_means(plain, ["accuracy"]) is plain


def test_a_plugin_may_declare_a_mean(monkeypatch):
    macro = Metric("macro", "Macro", mean=Mean(("accuracy",), over="language"))
    monkeypatch.setattr(Plugin, "metrics", (macro, *Plugin.metrics))
    assert summarize(Plugin(), GOLD, SCORES).metrics["macro"] == pytest.approx(
        by_language(["accuracy"], np.arange(40))
    )
    assert len(resample(Plugin(), GOLD, SCORES).by_metric["macro"]) == 2000


def test_a_mean_may_hold_judged_accuracy():
    name = "mean(accuracy,judged_accuracy by language)"
    judged = ItemScores({**SCORES.columns, "judged_accuracy": np.ones(40)})
    summary = summarize(with_means(with_judged_accuracy(Plugin()), [name]), GOLD, judged)
    assert summary.metrics[name] == pytest.approx((by_language(["accuracy"], np.arange(40)) + 1) / 2)


@pytest.mark.parametrize(
    ("typed", "name", "label", "shown"),
    [
        ("mean(size, accuracy)", "mean(accuracy,size)", "Mean of Accuracy and Size", "50.0"),
        ("mean(r,accuracy)", "mean(accuracy,r)", "Mean of Accuracy and Pearson", "0.5000"),
        ("mean(error by half)", "mean(error by half)", "Error averaged over half (lower is better)", "50.0"),
    ],
)
def test_a_mean_is_declared_like_any_metric(typed, name, label, shown):
    metric = find_metric(Plugin(), typed)
    assert (metric.name, metric.label_with_direction, metric.format(0.5)) == (name, label, shown)


@pytest.mark.parametrize(
    ("name", "reason"),
    [
        ("mean(accuracy,error)", "Higher is better in Accuracy and lower in Error"),
        ("mean(accuracy,accuracy)", "two metrics or more"),
        ("mean()", "two metrics or more"),
        ("mean(accuracy,f1)", "no metric 'f1'. Choose from accuracy, r,"),
        ("mean(accuracy by script)", "no breakdown 'script'. Choose from language,"),
        ("mean(accuracy", "no metric"),
    ],
)
def test_a_mean_that_says_nothing_is_refused(name, reason):
    with pytest.raises(Refusal, match=reason):
        find_metric(Plugin(), name)
