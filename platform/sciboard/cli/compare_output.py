"""What `sciboard compare` reports."""

from dataclasses import dataclass
from itertools import combinations, zip_longest
from typing import Any

from sciboard.cli.score_output import describe_interval
from sciboard.client.terminal import describe_fields_read, printable, table_console, text_table
from scoring import Benchmark, Gold, Metric
from scoring.metric import rounded_text, written_score
from scoring.statistics import Estimate, difference, order
from scoring.statistics.comparison import ALPHA
from scoring.summary import Metrics


@dataclass(frozen=True)
class Run:
    name: str
    metrics: Metrics
    #: None where the metric is undefined.
    estimate: Estimate | None
    warnings: tuple[str, ...]
    fields: dict[str, str]


def report(benchmark: Benchmark, gold: Gold, metric: str, runs: list[Run]) -> dict[str, Any]:
    """The runs, best first, and each pair of them. One whose metric is undefined is last, and in no pair."""
    ranking = benchmark.metric_named(metric)
    runs = sorted(runs, key=lambda run: ranking.sort_key(run.metrics[metric]))
    estimates = [run.estimate for run in runs if run.estimate]
    ordering = order(estimates, higher_is_better=ranking.higher_is_better)
    pairs = [
        {"first": runs[first].name, "second": runs[second].name}
        | _gap(estimates[first], estimates[second], float(ordering.p_values[first, second]))
        for first, second in combinations(range(len(estimates)), 2)
    ]
    return {
        "benchmark": benchmark.name,
        "signature": benchmark.signature,
        "items": len(gold.items),
        "metric": metric,
        "runs": [
            {
                "name": run.name,
                "value": run.metrics[metric],
                "interval": run.estimate and run.estimate.interval,
                "rank_range": rank_range,
                "group": group,
                "metrics": run.metrics,
                "fields": run.fields,
            }
            for run, rank_range, group in zip_longest(runs, ordering.rank_ranges, ordering.groups)
        ],
        "differences": pairs,
        "conclusion": _conclusion(runs[0].name, pairs[: len(estimates) - 1]),
        "warnings": [
            *(f"Gold: {warning}" for warning in gold.warnings),
            *(f"{run.name}: {warning}" for run in runs for warning in run.warnings),
        ],
    }


def _gap(first: Estimate, second: Estimate, p_value: float) -> dict[str, Any]:
    gap = difference(first, second)
    return {
        "value": gap.value,
        "interval": gap.interval,
        "p_value": p_value,
        "significant": p_value <= ALPHA,
    }


def _conclusion(leader: str, pairs_of_leader: list[dict[str, Any]]) -> str:
    if not pairs_of_leader:
        return f"The metric is undefined for every run but {leader}."
    if close := [pair["second"] for pair in pairs_of_leader if not pair["significant"]]:
        return f"These items cannot tell {leader} from {' or '.join(close)}: the gap may be chance."
    beaten = pairs_of_leader[0]["second"] if len(pairs_of_leader) == 1 else "every other run"
    return f"{leader} beats {beaten} by more than chance would explain."


def print_tables(benchmark: Benchmark, report: dict[str, Any]) -> None:
    metric = benchmark.metric_named(report["metric"])
    heading = printable(metric.name) + " (lower is better)" * (not metric.higher_is_better)
    runs = text_table("run", heading, "95% interval", "rank range", "group")
    for run in report["runs"]:
        ranks = " to ".join(map(str, dict.fromkeys(run["rank_range"] or ["last"])))
        runs.add_row(printable(run["name"]), *_figures(metric, run), ranks, str(run["group"] or ""))
    pairs = text_table("pair", "difference", "95% interval", "corrected p")
    for pair in report["differences"]:
        p_value = "<0.001" if pair["p_value"] < 0.001 else rounded_text(pair["p_value"], 3)
        pairs.add_row(printable(f"{pair['first']} - {pair['second']}"), *_figures(metric, pair), p_value)
    console = table_console()
    for table in (runs, pairs):
        # Paths often differ only at their ends.
        table.columns[0].overflow = "fold"
        console.print(table)
    for run in report["runs"]:
        read = describe_fields_read(run["fields"]["id"], run["fields"]["prediction"])
        console.print(printable(f"{run['name']}: {read}"), soft_wrap=True)
    console.print(printable(f"{report['conclusion']}\nSignature: {report['signature']}"), soft_wrap=True)


def _figures(metric: Metric, entry: dict[str, Any]) -> tuple[str, str]:
    return written_score(entry["value"], metric), describe_interval(metric, entry["interval"])
