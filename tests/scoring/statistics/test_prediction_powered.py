import math

import numpy as np
import pytest

from scoring.statistics.prediction_powered import SampledItem, corrected_accuracy

MANY = 10**7
Z = 1.959964


def judged(automatic, people):
    return [SampledItem(one, verdict, verdict) for one, verdict in zip(automatic, people, strict=True)]


def test_the_estimate_is_the_automatic_accuracy_plus_the_mean_error():
    sample = judged([1] * 10 + [0] * 10, [1] * 9 + [0] + [1] * 3 + [0] * 7)

    found = corrected_accuracy(sample, accepted=500, answered=1000, items=1000)
    with_blanks = corrected_accuracy(sample, accepted=500, answered=1000, items=2000)

    assert (found.value, found.judged) == (pytest.approx(0.5 + (3 - 1) / 20), 20)
    assert (with_blanks.value, *with_blanks.interval) == pytest.approx(
        [one / 2 for one in (found.value, *found.interval)]
    )


def test_the_interval_is_tangos():
    """The 21 pairs of Bentur et al. (2009), the usual example: one changed one way, and seven the other."""
    sample = judged([1] + [0] + [1] * 7 + [0] * 12, [1] + [1] + [0] * 7 + [0] * 12)

    found = corrected_accuracy(sample, accepted=0.6 * MANY, answered=MANY, items=MANY)

    assert [end - 0.6 for end in found.interval] == pytest.approx([-0.517, -0.026], abs=5e-4)


def test_a_large_sample_gives_the_normal_interval_of_the_paper():
    people, automatic = np.repeat([[1, 1, 0, 0], [1, 0, 1, 0]], [5000, 1000, 400, 3600], axis=1)
    errors = people - automatic
    middle, half = 0.55 + errors.mean(), Z * errors.std() / math.sqrt(len(errors))

    found = corrected_accuracy(judged(automatic, people), accepted=0.55 * MANY, answered=MANY, items=MANY)

    assert found.interval == pytest.approx((middle - half, middle + half), abs=1e-4)


@pytest.mark.parametrize("size", [1, 10, 100])
def test_a_sample_without_errors_leaves_wilsons_room_for_them(size):
    found = corrected_accuracy(judged([1] * size, [1] * size), accepted=MANY, answered=MANY, items=MANY)

    assert found.interval == pytest.approx((size / (size + Z**2), 1), abs=1e-5)


def test_a_sample_of_the_whole_run_is_exact():
    found = corrected_accuracy(judged([1, 0, 0, 0.5], [0, 1, 1, 0.5]), accepted=1.5, answered=4, items=5)

    assert (found.value, found.interval) == (0.5, (0.5, 0.5))


def test_a_skipped_answer_may_be_either():
    skipped = SampledItem(0, 0, 1)

    found = corrected_accuracy([*judged([1, 0], [1, 0]), skipped, skipped], accepted=1, answered=4, items=4)

    assert (found.value, found.interval, found.judged) == (0.25, (0.25, 0.75), 2)
    assert corrected_accuracy([skipped], accepted=1, answered=4, items=4) is None


def simulate(size, missed, wrongly_accepted, skips_errors=False, items=1000, draws=1000):
    """The coverage, the bias, and the mean width beside that of Wilson's interval on the sample alone."""
    random = np.random.default_rng(size)
    people = np.arange(items) < 0.55 * items
    automatic = people.copy()
    automatic[:missed], automatic[items - wrongly_accepted :] = False, True
    population = judged(automatic.tolist(), people.tolist())
    if skips_errors:
        population = [
            one if one.automatic == one.least else one._replace(least=0, most=1) for one in population
        ]
    rows = []
    for _ in range(draws):
        sample = [population[at] for at in random.choice(items, size, replace=False)]
        found = corrected_accuracy(sample, accepted=int(automatic.sum()), answered=items, items=items)
        low, high = found.interval
        share, worth = sum(one.least for one in sample) / size, size * (items - 1) / (items - size)
        alone = 2 * Z * math.sqrt(share * (1 - share) * worth + Z**2 / 4) / (worth + Z**2)
        rows.append((low <= 0.55 <= high, found.value - 0.55, high - low, alone))
    return np.mean(rows, axis=0)


@pytest.mark.parametrize(("size", "missed", "wrongly_accepted"), [(50, 90, 30), (100, 80, 10), (300, 30, 10)])
def test_the_interval_covers_the_truth_about_95_times_in_100_and_beats_the_sample_alone(
    size, missed, wrongly_accepted
):
    coverage, bias, width, alone = simulate(size, missed, wrongly_accepted)

    assert 0.935 <= coverage <= 0.98
    assert abs(bias) < 0.005
    assert width < alone


@pytest.mark.parametrize(
    "case",
    [(5, 80, 10), (20, 30, 0), (100, 10, 0), (900, 2, 0), (100, 200, 0, True)],
    ids=["tiny", "small", "few errors", "nearly all", "errors skipped"],
)
def test_it_keeps_its_coverage_where_a_normal_interval_loses_it(case):
    assert simulate(*case, draws=300)[0] >= 0.935
