"""Processor time to read, grade and resample made-up items, for each metric of `custom` that needs no model.

Usage: python benchmarks/custom_metrics.py [KIND:METRIC ...]
"""

import io
import json
import os
import sys
import time
from functools import cache
from random import Random

# An idle BLAS thread spins, which would count as work.
os.environ["OPENBLAS_NUM_THREADS"] = "1"

from scoring import get_benchmark, score_files
from scoring.benchmarks.kinds import KINDS, metrics_for
from scoring.statistics import resample

ITEMS = 100_000
TARGET_SECONDS = 10
ON_SENTENCES = {"rouge", "token_f1", "anls", "chrf", "bleu", "answer_accuracy"}
WORDS = [f"w{number:x}" for number in range(5000)]
MAKERS = {
    "label": lambda random: str(random.randrange(5)),
    "letter": lambda random: random.choice("ABCD"),
    "sentence": lambda random: " ".join(random.choices(WORDS, k=10)),
    "number": lambda random: round(random.gauss(50, 10), 4),
    "set": lambda random: random.sample(WORDS[:30], random.randrange(4)),
    "ranking": lambda random: random.sample(WORDS[:30], 10),
    "spans": lambda random: [sorted(random.sample(range(200), 2)) for _ in range(random.randrange(4))],
}


@cache
def files(form: str) -> list[bytes]:
    random, make = Random(0), MAKERS[form]
    gold = [make(random) for _ in range(ITEMS)]
    run = [one if random.random() < 0.3 else make(random) for one in gold]
    return [
        "".join(json.dumps({"id": at, field: one}) + "\n" for at, one in enumerate(values)).encode()
        for field, values in (("answer", gold), ("prediction", run))
    ]


def measure(kind: str, metric: str) -> None:
    text = "sentence" if metric in ON_SENTENCES else "letter" if metric == "option_letters" else "label"
    contents = files(text if kind == "text" else kind)
    benchmark = get_benchmark("custom", {"kind": kind, "metrics": metric, "positive": "1"})
    start = time.process_time()
    result = score_files(benchmark, *map(io.BytesIO, contents))
    scored = time.process_time()
    resample(benchmark, result.gold, result.scores)
    end = time.process_time()
    verdict = "" if end - start < TARGET_SECONDS else "  missed"
    print(
        f"{kind:<9}{metric:<18}{scored - start:>8.1f}{end - scored:>10.1f}{end - start:>7.1f}{verdict}",
        flush=True,
    )


if __name__ == "__main__":
    every = [f"{kind}:{name}" for kind in KINDS for name, _ in metrics_for(kind) if name != "bertscore"]
    print(f"{'seconds':<27}{'score':>8}{'intervals':>10}{'all':>7}")
    for case in sys.argv[1:] or every:
        measure(*case.split(":"))
