"""How often the rule-based extractor gives the verdict that the MathVista authors' extraction gives.

Usage: python benchmarks/mathvista_extractor.py GOLD OUTPUT [OUTPUT ...]

Each output is a result file of the authors' scripts, with a `response` and an `extraction` for every item.
Agreement is over the responses where that extraction names an answer. On the others, such as refusals, the
authors' verdict is the luck of the nearest choice. The two accuracies are over all items.
"""

import json
import re
import sys
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from scoring import Gold, GradingContext, Predictions, get_benchmark, read_gold
from scoring.benchmarks.mathvista.authors import normalize
from scoring.benchmarks.mathvista.dataset import Question

MATHVISTA = get_benchmark("mathvista")


def names_an_answer(extraction: str, question: Question) -> bool:
    """An option's letter, a choice's text, or a value of the type that was asked for."""
    if not question.choices:
        return bool(extraction) and normalize(extraction, question) is not None
    bracketed = re.search(r"\(([a-zA-Z])\)", extraction)
    return (
        extraction in question.choices
        or (bracketed[1].upper() if bracketed else extraction) in question.by_letter
    )


def compare(gold: Gold, output: Path) -> NDArray[np.bool_]:
    """Three rows: our verdicts, the authors', and whether their extraction names an answer."""
    records = json.loads(output.read_text(encoding="utf-8"))
    texts = {
        field: {pid: (str(record.get(field) or "").strip(),) for pid, record in records.items()}
        for field in ("response", "extraction")
    }
    verdicts = [
        MATHVISTA.grade(gold, Predictions(answers, are_responses=field == "response"), GradingContext())
        for field, answers in texts.items()
    ]
    named = [names_an_answer(texts["extraction"][item.id][0], Question.of(item)) for item in gold.items]
    return np.array([*(scores.columns["correct"] == 1 for scores in verdicts), named])


def report(name: str, rows: NDArray[np.bool_]) -> None:
    ours, theirs, named = rows
    agreement = np.mean((ours == theirs)[named])
    print(f"{name:<32}{named.sum():>8,}{agreement:>11.1%}{ours.mean():>9.1%}{theirs.mean():>9.1%}")


def main(gold_file: Path, outputs: list[Path]) -> None:
    gold = read_gold(MATHVISTA, gold_file)
    results = [compare(gold, output) for output in outputs]
    print(MATHVISTA.signature)
    print(f"{'':<32}{'named':>8}{'agreement':>11}{'rules':>9}{'authors':>9}")
    for output, rows in zip(outputs, results, strict=True):
        report(output.name, rows)
    report("all", np.concatenate(results, axis=1))


if __name__ == "__main__":
    if len(sys.argv) < 3:
        sys.exit(__doc__)
    main(Path(sys.argv[1]), [Path(name) for name in sys.argv[2:]])
