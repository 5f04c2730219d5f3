import numpy as np
import pytest
from scipy import stats

from scoring import (
    Benchmark,
    Breakdown,
    Display,
    FromSums,
    Gold,
    ItemScores,
    Metric,
    get_benchmark,
    summarize,
)
from scoring.statistics import difference, order, resample
from tests.graded import item


def spearman(columns, weights):
    ranks = (stats.rankdata(np.repeat(columns[name], weights)) for name in ("truth", "said"))
    return np.corrcoef(*ranks)[0, 1]


def median_error(columns, weights):
    return np.median(np.repeat(abs(columns["truth"] - columns["said"]), weights))


RMSE = FromSums(
    lambda sums, count: np.sqrt(sums["square"] / count),
    lambda columns: {"square": (columns["truth"] - columns["said"]) ** 2},
)


class Numbers(Benchmark):
    metrics = (
        Metric("spearman", "Spearman", compute=spearman, display=Display("fraction", 3)),
        Metric("rmse", "RMSE", compute=RMSE, higher_is_better=False, display=Display("number", 2)),
        Metric("median", "Median error", compute=median_error, higher_is_better=False),
    )
    breakdowns = (Breakdown("side", "Side"),)

    def units(self, gold):
        return [one.fields["figure"] for one in gold.items]


GOLD = Gold(tuple(item(str(n), "", side="ab"[n % 3 == 0], figure=f"{n // 2:03}") for n in range(200)))
TRUTH = np.random.default_rng(0).integers(0, 20, 200).astype(float)


def run(noise):
    said = (TRUTH + np.random.default_rng(noise).normal(0, noise, 200)).round(1)
    return ItemScores({"truth": TRUTH, "said": said})


def expected(scores, positions):
    truth, said = (scores.columns[name][positions] for name in ("truth", "said"))
    return {
        "spearman": stats.spearmanr(truth, said).statistic,
        "rmse": np.linalg.norm(truth - said) / len(truth) ** 0.5,
        "median": stats.scoreatpercentile(abs(truth - said), 50),
    }


def test_scores_parts_and_breakdowns_equal_scipys():
    scores = run(3)
    assert summarize(Numbers(), GOLD, scores).metrics == pytest.approx(expected(scores, slice(None)))
    part = summarize(Numbers(), GOLD, scores, range(60))
    assert list(part.metrics) == ["spearman", "rmse", "median"]
    assert part.metrics == pytest.approx(expected(scores, slice(60)))
    assert part.breakdowns["side"]["b"]["metrics"] == pytest.approx(expected(scores, slice(0, 60, 3)))


@pytest.mark.filterwarnings("ignore:Degrees of freedom")
def test_an_undefined_value_is_none():
    assert set(summarize(Numbers(), GOLD, run(3), []).metrics.values()) == {None}
    assert summarize(Numbers(), GOLD, run(3), [0]).metrics["spearman"] is None


def test_each_replicate_is_the_metric_on_the_drawn_units_of_the_part():
    scores, bits = run(3), np.random.PCG64(7)
    replicates = resample(Numbers(), GOLD, scores, range(100, 200), seed=7)
    for number in range(3):
        figures = [50 + ((int(bits.random_raw()) >> 32) * 50 >> 32) for _ in range(50)]
        drawn = [2 * figure + half for figure in figures for half in (0, 1)]
        found = {name: values[number] for name, values in replicates.by_metric.items()}
        assert found == pytest.approx(expected(scores, drawn), rel=1e-6)


def test_intervals_and_paired_tests_equal_scipys():
    def on_figures(scores, figures):
        return expected(scores, np.concatenate([2 * figures, 2 * figures + 1]))["spearman"]

    def estimates(scores):
        replicates = resample(Numbers(), GOLD, scores)
        metrics = summarize(Numbers(), GOLD, scores).metrics
        return {name: replicates.estimate(name, value) for name, value in metrics.items()}

    close, far = run(2), run(4)
    low, high = stats.bootstrap(
        (np.arange(100),),
        lambda figures: (one := on_figures(close, figures), one - on_figures(far, figures)),
        n_resamples=1000,
        method="percentile",
        rng=np.random.default_rng(1),
    ).confidence_interval
    first, second = estimates(close), estimates(far)
    assert first["spearman"].interval == pytest.approx((low[0], high[0]), abs=0.003)
    gap = difference(first["spearman"], second["spearman"])
    assert gap.interval == pytest.approx((low[1], high[1]), abs=0.01)
    assert gap.is_real
    for metric in Numbers.metrics:
        ordering = order([second[metric.name], first[metric.name]], higher_is_better=metric.higher_is_better)
        assert ordering.rank_ranges == [(2, 2), (1, 1)]


def test_a_metric_of_sums_is_computed_once_for_all_resamples():
    shapes = []
    benchmark = Numbers()
    mean = FromSums(lambda sums, count: shapes.append(count.shape) or sums["said"] / count)
    benchmark.metrics = (Metric("mean", "Mean", compute=mean), Numbers.metrics[2])
    resample(benchmark, GOLD, run(3))
    assert shapes == [(2000,)]


@pytest.mark.parametrize(("higher_is_better", "best_first"), [(True, [2, 0, -1]), (False, [-1, 0, 2])])
@pytest.mark.parametrize("undefined", [None, np.nan])
def test_the_best_value_sorts_first_and_an_undefined_one_last(higher_is_better, best_first, undefined):
    metric = Metric("m", "M", higher_is_better=higher_is_better)
    assert sorted([0, undefined, 2, -1], key=metric.sort_key) == [*best_first, undefined]


def test_a_metric_is_shown_as_it_declares_or_else_as_its_benchmark_does():
    shown = [Numbers().metric_named(name).format(0.80346) for name in ("spearman", "rmse", "median")]
    assert shown == ["0.803", "0.80", "80.3"]
    assert Numbers().metric_named("rmse").format(None) == "–"
    assert get_benchmark("scivqa").metric_named("avg_f1").format(0.80346) == "0.8035"


def test_a_columns_key_finds_its_metric():
    assert get_benchmark("mathvista").metric_named("undeclared").format(0.5) == "50.0"


@pytest.mark.parametrize(
    ("display", "value", "text"),
    [
        (Display("percent", 1), 0.8425, "84.3"),
        (Display("percent", 1), np.float64(0.0015), "0.2"),
        (Display("percent", 1), 0.84249999, "84.2"),
        (Display("percent", 1), 0.8435 - 0.843, "0.1"),
        (Display("percent", 1), -0.8425, "-84.3"),
        (Display("percent", 1), -0.0004, "0.0"),
        (Display("fraction", 4), 0.80345, "0.8035"),
        (Display("number", 2), 2.675, "2.68"),
        (Display("number", 2), 1234567.005, "1234567.01"),
        (Display("number", 0), 999_999_998.5, "999999999"),
        (Display("number", 0), 1e30, "1.0000e+30"),
    ],
)
def test_a_half_is_rounded_up_on_the_decimal_value(display, value, text):
    assert display.format(value) == text


def test_every_share_of_2000_items_is_rounded_as_whole_numbers_say():
    for right in range(2001):
        tenths = (right + 1) // 2
        for value in (right / 2000, 1 - (2000 - right) / 2000):
            assert Display("percent", 1).format(value) == f"{tenths // 10}.{tenths % 10}"
