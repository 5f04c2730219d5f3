"""How often the rule-based extractor gives the verdict that the MathVista authors' extraction gives.

Usage: python benchmarks/mathvista_extractor.py GOLD OUTPUT [OUTPUT ...]

Each output is a result file of the authors' scripts, with a `response` and an `extraction` for every item.
"""

import json
import sys
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from scoring import Gold, GradingContext, Predictions, get_benchmark, read_gold

MATHVISTA = get_benchmark("mathvista")


def verdicts(gold: Gold, output: Path, field: str) -> NDArray[np.float64]:
    records = json.loads(output.read_text(encoding="utf-8"))
    answers = {pid: (str(record[field] or ""),) for pid, record in records.items()}
    predictions = Predictions(answers, are_responses=field == "response")
    return MATHVISTA.grade(gold, predictions, GradingContext()).columns["correct"]


def report(name: str, ours: NDArray[np.float64], theirs: NDArray[np.float64]) -> None:
    print(f"{name:<32}{np.mean(ours == theirs):>10.1%}{ours.mean():>10.1%}{theirs.mean():>10.1%}")


def main(gold_file: Path, outputs: list[Path]) -> None:
    gold = read_gold(MATHVISTA, gold_file)
    ours = [verdicts(gold, output, "response") for output in outputs]
    theirs = [verdicts(gold, output, "extraction") for output in outputs]
    print(MATHVISTA.signature)
    print(f"{'':<32}{'agreement':>10}{'rules':>10}{'authors':>10}")
    for output, by_rules, by_authors in zip(outputs, ours, theirs, strict=True):
        report(output.name, by_rules, by_authors)
    report("all", np.concatenate(ours), np.concatenate(theirs))


if __name__ == "__main__":
    if len(sys.argv) < 3:
        sys.exit(__doc__)
    main(Path(sys.argv[1]), [Path(name) for name in sys.argv[2:]])
