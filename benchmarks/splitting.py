"""How close the parts of real gold come to 70/10/20, and to the whole's shares of the common types.

python benchmarks/splitting.py BENCHMARK=GOLD_FILE ... [--seeds 50]
"""

import argparse
import time

from scoring import get_benchmark, read_gold
from scoring.datasets.splitting import PAPER_FIELD, Division, read_parts, split_gold


def worst_misses(division: Division) -> tuple[float, float]:
    """In points: of a size, and of a common type's share."""
    parts, common = division.parts, division.common_types
    return (
        max(abs(division.percent_of(part) - float(part.asked_percent)) for part in parts),
        max((abs(part.percent_of_type(name) - common[name]) for part in parts for name in common), default=0),
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("golds", nargs="+", metavar="BENCHMARK=GOLD_FILE")
    parser.add_argument("--seeds", type=int, default=50)
    arguments = parser.parse_args()
    percents = read_parts("train=70,validation=10,test=20")
    for name, _, file in (one.partition("=") for one in arguments.golds):
        benchmark = get_benchmark(name)
        gold = read_gold(benchmark, file)
        for whole_papers in (False, True) if PAPER_FIELD in gold.items[0].fields else (False,):
            start = time.process_time()
            divisions = [
                split_gold(benchmark, gold, percents, seed=seed, whole_papers=whole_papers)
                for seed in range(arguments.seeds)
            ]
            seconds = (time.process_time() - start) / arguments.seeds
            sizes, shares = zip(*map(worst_misses, divisions), strict=True)
            print(
                f"{file}{', whole papers' * whole_papers}: {len(divisions[0].group_sizes):,} groups. "
                f"Worst size {max(sizes):.2f}, worst share {max(shares):.2f} points off. "
                f"{sum(not one.warnings for one in divisions)} of {arguments.seeds} seeds within a point. "
                f"{seconds:.2f} s each."
            )


if __name__ == "__main__":
    main()
