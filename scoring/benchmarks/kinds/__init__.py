"""The kinds of answer that `custom` grades. Each module has one kind's reader and all its metrics."""

from collections.abc import Mapping

from scoring.benchmarks.custom_scorers import Kind, Settings
from scoring.benchmarks.kinds import number, ranking, sets, spans, text

KINDS: Mapping[str, Kind] = {
    "text": text.KIND,
    "number": number.KIND,
    "set": sets.KIND,
    "ranking": ranking.KIND,
    "spans": spans.KIND,
}


def metrics_for(kind: str) -> tuple[tuple[str, str], ...]:
    """The choices of the option `metrics` that fit this kind, with their labels. The first is its default."""
    return tuple((name, scorer.label) for name, scorer in KINDS[kind].scorers(Settings()).items())
