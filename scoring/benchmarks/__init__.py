"""The benchmarks, by name."""

from collections.abc import Mapping
from importlib.metadata import EntryPoint
from typing import Any

from scoring.benchmark import Benchmark
from scoring.errors import Problem, Refusal

_BUILT_IN = {
    "scivqa": "scoring.benchmarks.scivqa:SciVQA",
}


def benchmark_names() -> list[str]:
    return list(_BUILT_IN)


def get_benchmark(name: str, options: Mapping[str, Any] | None = None) -> Benchmark:
    """The benchmark of this name. `options` are the keyword arguments of its class."""
    if name not in _BUILT_IN:
        raise Refusal(Problem(f"There is no benchmark {name!r}.", f"Choose from {', '.join(_BUILT_IN)}."))
    benchmark: Benchmark = EntryPoint(name, _BUILT_IN[name], "").load()(**(options or {}))
    return benchmark
