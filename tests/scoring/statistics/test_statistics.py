import csv
import io

import numpy as np
import pytest
from scipy import stats

from scoring import Gold, GradingContext, Item, ItemScores, Predictions, get_benchmark, read_gold, summarize
from scoring.statistics import Replicates, difference, order, resample
from scoring.statistics.bootstrap import LEGACY_SEED
from tests.needs import shared_data

CHOICES = get_benchmark("verisciqa")


def gold_of(items, per_figure=1):
    return Gold(tuple(Item(f"{n:05}", ("A",), {"image": f"{n // per_figure:05}"}) for n in range(items)))


def estimate_of(correct, gold=None, seed=None):
    scores = ItemScores({"correct": np.asarray(correct, dtype=float)})
    return resample(CHOICES, gold or gold_of(len(correct)), scores, seed=seed).estimate(
        "accuracy", float(np.mean(correct))
    )


def test_the_real_scivqa_intervals_and_their_paired_difference():
    scivqa = get_benchmark("scivqa")
    gold = read_gold(scivqa, shared_data("scivqa/test_2025-07-03_09-01.json"))
    estimates = []
    for name in ("human", "baseline"):
        with shared_data(f"scivqa/{name}_expected_items.csv").open() as file:
            rows = {row["instance_id"]: row for row in csv.DictReader(file)}
        columns = {
            key: np.array([float(rows[one].get(key, 0)) for one in gold.ids]) for key in scivqa.item_metrics
        }
        columns["avg_f1"] = (columns["rouge1.f1"] + columns["rougeL.f1"] + columns["bertS.f1"]) / 3
        estimates.append(
            resample(scivqa, gold, ItemScores(columns)).estimate("avg_f1", columns["avg_f1"].mean())
        )
    gap = difference(*estimates)
    assert estimates[0].interval == pytest.approx((0.8785, 0.8929), abs=0.001)
    assert estimates[1].interval == pytest.approx((0.7944, 0.8123), abs=0.001)
    assert (gap.value, *gap.interval) == pytest.approx((0.0823, 0.0725, 0.0923), abs=0.001)
    assert gap.is_real


def test_scipy_agrees_on_a_plain_case():
    random = np.random.default_rng(1)
    first = random.random(1000)
    second = first + random.normal(0.01, 0.2, 1000)
    expected = stats.bootstrap((first,), np.mean, method="percentile", rng=random).confidence_interval
    assert estimate_of(first).interval == pytest.approx(tuple(expected), abs=0.002)
    gap = difference(estimate_of(first), estimate_of(second))
    assert gap.p_value == pytest.approx(stats.ttest_rel(first, second).pvalue, abs=0.03)


def test_intervals_cover_the_truth_95_times_in_100_when_a_figures_questions_go_together():
    random, gold = np.random.default_rng(2), gold_of(500, per_figure=5)
    covered = []
    for _ in range(600):
        ease = np.repeat(random.beta(1.4, 0.6, 100), 5)
        low, high = estimate_of(random.random(500) < ease, gold).interval
        covered.append(low <= 0.7 <= high)
    assert 0.925 <= np.mean(covered) <= 0.975


@pytest.mark.parametrize("runs", [2, 5])
@pytest.mark.slow
def test_equally_good_runs_raise_a_false_alarm_5_times_in_100_however_many_they_are(runs):
    random, gold = np.random.default_rng(3), gold_of(150)
    alarms = []
    for _ in range(400):
        ease = random.beta(2, 1, 150)
        ranges = order([estimate_of(random.random(150) < ease, gold) for _ in range(runs)]).rank_ranges
        alarms.append(ranges != [(1, runs)] * runs)
    assert 0.025 <= np.mean(alarms) <= 0.075


def test_rank_ranges_and_groups_follow_the_real_differences():
    right = [np.arange(400) < count for count in (200, 380, 379, 200, 40)]
    ordering = order([estimate_of(correct) for correct in right])
    assert ordering.rank_ranges == [(3, 4), (1, 2), (1, 2), (3, 4), (5, 5)]
    assert ordering.groups == [2, 1, 1, 2, 3]


def test_identical_runs_never_differ():
    correct = np.arange(50) % 3 == 0
    gap = difference(estimate_of(correct), estimate_of(correct))
    assert (gap.value, gap.interval, gap.p_value) == (0, (0, 0), 1)


@pytest.mark.parametrize(("items", "is_real"), [(5, False), (6, True)])
def test_a_win_on_every_item_needs_as_many_items_as_the_sign_test(items, is_real):
    assert (stats.binomtest(items, items).pvalue <= 0.05) == is_real
    assert difference(estimate_of([1] * items), estimate_of([0] * items)).is_real == is_real


def test_pairs_are_drawn_whole_and_metrics_that_are_not_means_are_recomputed():
    claims = get_benchmark("sciclaimeval-task1")
    labels = ("Supported", "Refuted")
    gold = Gold(tuple(Item(str(n), (labels[n % 2],), {"claim_id_pair": str(n // 2)}) for n in range(40)))
    scores = claims.grade(gold, Predictions(dict.fromkeys(gold.ids, ("Supported",))), GradingContext())
    replicates = Replicates.from_bytes(resample(claims, gold, scores).to_bytes())
    # One label for every claim gets exactly one of each pair right, whichever pairs are drawn.
    metrics = summarize(claims, gold, scores).metrics
    for name, expected in {"accuracy": 1 / 2, "macro_f1": 1 / 3, "pair_accuracy": 0}.items():
        assert replicates.estimate(name, metrics[name]).interval == pytest.approx((expected, expected))


def test_the_draws_are_those_of_stored_replicates():
    bits = np.random.PCG64(20250731)
    first_resample = [(int(bits.random_raw()) >> 32) * 7 >> 32 for _ in range(7)]
    assert estimate_of(np.arange(7), seed=LEGACY_SEED).replicates[0] == pytest.approx(np.mean(first_resample))


def test_the_default_seed_never_changes():
    # From `printf '["group:00000", "group:00001"]' | sha256sum | cut -c1-12`.
    assert estimate_of([0, 1]).seed == 0x2D6653F10AD7


def test_splits_of_equal_size_get_different_draws_which_cannot_be_paired():
    correct = np.arange(40) % 2
    other = Gold(tuple(Item(f"x{n:02}", ("A",), {}) for n in range(40)))
    first, second = estimate_of(correct), estimate_of(correct, other)
    assert abs(np.corrcoef(first.replicates, second.replicates)[0, 1]) < 0.1
    with pytest.raises(ValueError, match="different draws"):
        difference(first, second)


def test_neither_the_golds_order_nor_its_other_items_change_the_draws():
    gold, correct = gold_of(40, per_figure=2), np.arange(40) % 3 / 2
    part = resample(CHOICES, gold, ItemScores({"correct": correct}), range(20))
    backwards = estimate_of(correct[19::-1], Gold(gold.items[19::-1]))
    assert (part.by_metric["accuracy"] == backwards.replicates).all()


def test_replicates_stored_without_a_seed_pair_only_with_the_legacy_seed():
    correct = np.arange(30) % 2
    legacy = estimate_of(correct, seed=20250731)
    np.savez(file := io.BytesIO(), metrics=["accuracy"], values=[legacy.replicates.astype("f4")], units=30)
    stored = Replicates.from_bytes(file.getvalue()).estimate("accuracy", 0.5)
    assert difference(stored, legacy).interval == (0, 0)
    for unlike in (estimate_of(correct), estimate_of(correct[:20], seed=LEGACY_SEED)):
        with pytest.raises(ValueError, match="different draws"):
            order([stored, unlike])


def test_the_seed_is_stored():
    replicates = resample(CHOICES, gold_of(3), ItemScores({"correct": np.ones(3)}), seed=2**47)
    assert Replicates.from_bytes(replicates.to_bytes()).seed == 2**47


def test_where_lower_is_better_the_ranks_are_reversed():
    errors = [estimate_of(np.arange(400) < count) for count in (200, 380, 379, 200, 40)]
    ordering = order(errors, higher_is_better=False)
    assert ordering.rank_ranges == [(2, 3), (4, 5), (4, 5), (2, 3), (1, 1)]
    assert ordering.groups == [2, 3, 3, 2, 1]
