"""The benchmarks, by name: those built in, and those that installed packages register."""

import logging
from collections.abc import Mapping
from importlib.metadata import EntryPoint, entry_points
from typing import Any

from scoring.benchmark import Benchmark, Option
from scoring.benchmarks.options import resolve_options
from scoring.errors import Problem, Refusal

ENTRY_POINT_GROUP = "sciboard.benchmarks"

_BUILT_IN = {
    "scivqa": "scoring.benchmarks.scivqa:SciVQA",
    "mathvista": "scoring.benchmarks.mathvista.authors:MathVista",
    "mathvista-boxed": "scoring.benchmarks.mathvista.boxed:MathVistaBoxed",
    "verisciqa": "scoring.benchmarks.verisciqa:VeriSciQA",
    "sciclaimeval-task1": "scoring.benchmarks.sciclaimeval:ClaimVerification",
    "sciclaimeval-task2": "scoring.benchmarks.sciclaimeval:EvidenceSelection",
    "custom": "scoring.benchmarks.custom:Custom",
}

logger = logging.getLogger(__name__)


def benchmark_names() -> list[str]:
    """The built-in benchmarks, then every plugin that loads."""
    names = list(_BUILT_IN)
    for name in sorted(entry_points(group=ENTRY_POINT_GROUP).names - set(names)):
        try:
            _benchmark_class(name)
        except Refusal as refusal:
            logger.warning("%s", refusal)
        else:
            names.append(name)
    return names


def benchmark_options(name: str) -> tuple[Option, ...]:
    """The options that `get_benchmark` takes for this name."""
    return _benchmark_class(name).options


def get_benchmark(name: str, options: Mapping[str, Any] | None = None) -> Benchmark:
    """The benchmark of this name. Options are text, and a blank one takes its default."""
    benchmark_class = _benchmark_class(name)
    return benchmark_class(**resolve_options(name, benchmark_class.options, options or {}))


def is_built_in(benchmark: Benchmark) -> bool:
    """False for a subclass of a built-in benchmark too."""
    return f"{type(benchmark).__module__}:{type(benchmark).__qualname__}" in _BUILT_IN.values()


def _benchmark_class(name: str) -> type[Benchmark]:
    if name in _BUILT_IN:
        built_in: type[Benchmark] = EntryPoint(name, _BUILT_IN[name], ENTRY_POINT_GROUP).load()
        return built_in
    plugins = entry_points(group=ENTRY_POINT_GROUP)
    if name in plugins.names:
        return _load_plugin(plugins[name])
    raise Refusal(Problem(f"There is no benchmark {name!r}.", f"Choose from {', '.join(benchmark_names())}."))


def _load_plugin(plugin: EntryPoint) -> type[Benchmark]:
    try:
        loaded = plugin.load()
    except (Exception, SystemExit) as error:
        raise _broken(plugin, f"{type(error).__name__}: {error}") from error
    if not (isinstance(loaded, type) and issubclass(loaded, Benchmark)):
        raise _broken(plugin, "it is not a subclass of scoring.Benchmark")
    if getattr(loaded, "name", None) != plugin.name or not hasattr(loaded, "title"):
        raise _broken(plugin, f"it needs a title, and the name {plugin.name!r}")
    return loaded


def _broken(plugin: EntryPoint, reason: str) -> Refusal:
    what = f"The benchmark {plugin.name!r} cannot be loaded from {plugin.value}: {reason}."
    return Refusal(Problem(what, "Fix or uninstall its package."))
