"""How often the rules of `answer_accuracy` give the verdict that people gave, and how long they take.

Usage: python benchmarks/answer_accuracy.py GOLD MARKED [MARKED ...]

GOLD is a SciVQA split. Each marked run is JSON Lines, with `id`, `prediction` and `correct`.
"""

import json
import sys
import time
from pathlib import Path

import numpy as np

from scoring import Predictions, get_benchmark, read_gold
from scoring.metrics.answer_accuracy import answer_accuracy

SCIVQA = get_benchmark("scivqa")
TEST_ITEMS = 4200


def main(gold_file: Path, marked: list[Path]) -> None:
    gold = read_gold(SCIVQA, gold_file)
    print(f"{'':<28}{'people':>8}{'rules':>8}{'agree':>8}{'wrongly accepted':>18}{'s/4,200':>9}")
    pooled = []
    for path in marked:
        rows = {row["id"]: row for row in map(json.loads, path.read_text(encoding="utf-8").splitlines())}
        predictions = Predictions({item_id: (row["prediction"],) for item_id, row in rows.items()})
        start = time.process_time()
        ours = answer_accuracy(SCIVQA, gold, predictions) == 1
        seconds = time.process_time() - start
        pooled.append(np.array([ours, [rows[item_id]["correct"] for item_id in gold.ids]]))
        print(f"{agreement(path.name, pooled[-1])}{seconds * TEST_ITEMS / len(ours):>9.2f}")
    print(agreement("all", np.concatenate(pooled, axis=1)))


def agreement(name: str, verdicts: np.ndarray) -> str:
    ours, theirs = verdicts
    shares = f"{theirs.mean():>8.1%}{ours.mean():>8.1%}{np.mean(ours == theirs):>8.1%}"
    return f"{name:<28}{shares}{np.mean(ours & ~theirs):>18.1%}"


if __name__ == "__main__":
    if len(sys.argv) < 3:
        sys.exit(__doc__)
    main(Path(sys.argv[1]), [Path(name) for name in sys.argv[2:]])
