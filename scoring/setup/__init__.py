"""Setting up `custom` from a gold file: what it holds, the options that suit it, and their check."""

from scoring.benchmark import Benchmark
from scoring.benchmarks.custom import Custom

BENCHMARK = Custom.name


def starts_from_gold(benchmark: Benchmark) -> bool:
    return type(benchmark) is Custom
