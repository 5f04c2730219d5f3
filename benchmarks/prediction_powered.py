"""How often the prediction-powered interval holds the accuracy that people gave a run, and how wide it is.

Usage: python benchmarks/prediction_powered.py GOLD MARKED [MARKED ...]

GOLD is a SciVQA split. Each marked run is JSON Lines, with `id`, `prediction` and `correct`.
The automatic verdicts are those of `answer_accuracy`.
"""

import json
import math
import sys
from pathlib import Path

import numpy as np

from scoring import Predictions, get_benchmark, read_gold
from scoring.metrics.answer_accuracy import answer_accuracy
from scoring.statistics.prediction_powered import SampledItem, corrected_accuracy

SCIVQA = get_benchmark("scivqa")
SIZES = (30, 100, 200, 500)
DRAWS = 2000
Z = 1.959964


def main(gold_file: Path, marked: list[Path]) -> None:
    gold = read_gold(SCIVQA, gold_file)
    print(f"{'':<28}{'items':>6}{'covered':>9}{'bias':>8}{'width':>8}{'sample alone':>14}")
    for path in marked:
        rows = {row["id"]: row for row in map(json.loads, path.read_text(encoding="utf-8").splitlines())}
        predictions = Predictions({item_id: (row["prediction"],) for item_id, row in rows.items()})
        automatic = answer_accuracy(SCIVQA, gold, predictions).tolist()
        people = [float(rows[item_id]["correct"]) for item_id in gold.ids]
        run = list(map(SampledItem, automatic, people, people))
        for size in SIZES:
            covered, bias, width, alone = simulate(run, size)
            print(f"{path.name:<28}{size:>6}{covered:>9.1%}{bias:>8.2%}{width:>8.1%}{alone:>14.1%}")


def simulate(run: list[SampledItem], size: int) -> np.ndarray:
    random, items = np.random.default_rng(0), len(run)
    accepted, truth = sum(one.automatic for one in run), sum(one.least for one in run) / items
    draws = []
    for _ in range(DRAWS):
        sample = [run[at] for at in random.choice(items, size, replace=False).tolist()]
        found = corrected_accuracy(sample, accepted=accepted, answered=items, items=items)
        assert found
        low, high = found.interval
        draws.append((low <= truth <= high, found.value - truth, high - low, wilson_width(sample, items)))
    return np.asarray(np.mean(draws, axis=0))


def wilson_width(sample: list[SampledItem], items: int) -> float:
    """With the same correction for a finite run."""
    share = sum(one.least for one in sample) / len(sample)
    size = len(sample) * (items - 1) / (items - len(sample))
    return 2 * Z * math.sqrt(share * (1 - share) * size + Z**2 / 4) / (size + Z**2)


if __name__ == "__main__":
    if len(sys.argv) < 3:
        sys.exit(__doc__)
    main(Path(sys.argv[1]), [Path(name) for name in sys.argv[2:]])
