"""The forms in which `sciboard score` gives a result."""

from pathlib import Path
from typing import Any

from sciboard.client.terminal import describe_fields_read, printable, table_console, text_table
from sciboard.spreadsheets import item_scores_csv
from scoring import Benchmark, Metric, Predictions, Result
from scoring.metric import written_score
from scoring.statistics import resample
from scoring.statistics.bootstrap import Interval
from scoring.verdicts import count_sources

#: The lines of the SciVQA organizers' scores.txt, in their order.
_SCORES_TXT_KEYS = [
    f"{metric}.{part}" for metric in ("rouge1", "rougeL", "bertS") for part in ("f1", "precision", "recall")
]


def fields_read(predictions: Predictions) -> dict[str, str]:
    return {"id": predictions.id_field, "prediction": predictions.answer_field}


def describe_fields(predictions: Predictions) -> str:
    kind = "responses" if predictions.are_responses else "answers"
    return describe_fields_read(predictions.id_field, predictions.answer_field, kind)


def describe_interval(metric: Metric, interval: Interval | None) -> str:
    return " to ".join(map(metric.format, interval)) if interval else metric.format(None)


def _primary_interval(benchmark: Benchmark, result: Result, seed: int | None) -> Interval | None:
    value = result.summary.metrics[benchmark.primary]
    if value is None:
        return None
    return (
        resample(benchmark, result.gold, result.scores, seed=seed).estimate(benchmark.primary, value).interval
    )


def as_json(benchmark: Benchmark, result: Result, seed: int | None) -> dict[str, Any]:
    summary = result.summary
    optional = {
        "confusion": summary.confusion,
        "method": result.scores.method,
        "verdicts": count_sources(result.scores),
    }
    return {
        "benchmark": benchmark.name,
        "signature": result.signature,
        "items": summary.items,
        "primary": benchmark.primary,
        "metrics": summary.metrics,
        "interval": _primary_interval(benchmark, result, seed),
        "breakdowns": summary.breakdowns,
        **{key: value for key, value in optional.items() if value},
        "fields": fields_read(result.predictions),
        "warnings": result.warnings,
    }


def print_tables(benchmark: Benchmark, result: Result, seed: int | None) -> None:
    """The breakdowns come first, so that the headline figures are left on the screen."""
    console = table_console()
    summary = result.summary
    is_undefined = summary.metrics[benchmark.primary] is None
    for name, categories in summary.breakdowns.items():
        shown = "accuracy" if is_undefined and "accuracy" in summary.metrics else benchmark.primary
        table = text_table(name, "items", shown)
        for category, part in categories.items():
            value = benchmark.metric_named(shown).format(part["metrics"].get(shown))
            table.add_row(printable(category), f"{part['items']:,}", value)
        console.print(table)
    if summary.confusion:
        predicted = list(dict.fromkeys(label for row in summary.confusion.values() for label in row))
        table = text_table("gold \\ predicted", *predicted)
        for label, row in summary.confusion.items():
            table.add_row(printable(label), *(f"{row.get(other, 0):g}" for other in predicted))
        console.print(table)
    table = text_table(benchmark.title, f"{summary.items:,} items")
    for name, metric in summary.metrics.items():
        is_primary, declared = name == benchmark.primary, benchmark.metric_named(name)
        table.add_row(
            printable(name)
            + " (primary)" * is_primary
            + " (lower is better)" * (not declared.higher_is_better),
            written_score(metric, declared),
            style="bold" * is_primary,
        )
    console.print(table)
    primary = benchmark.metric_named(benchmark.primary)
    if interval := _primary_interval(benchmark, result, seed):
        console.print(f"95% interval of {benchmark.primary}: {describe_interval(primary, interval)}")
    notes = (
        describe_fields(result.predictions),
        result.scores.method,
        _describe_sources(result),
        f"Signature: {result.signature}",
    )
    console.print(printable("\n".join(filter(None, notes))), soft_wrap=True)


def _describe_sources(result: Result) -> str:
    counts = count_sources(result.scores)
    sentence = "Judged by people: {person:,}; by a model: {model:,}; by the rules: {rules:,}."
    return sentence.format(**counts) if counts else ""


def write_items(benchmark: Benchmark, result: Result, path: Path) -> None:
    path.write_bytes(item_scores_csv(benchmark, result.gold.ids, result.scores).encode())


def write_scores_txt(result: Result, path: Path) -> None:
    """The organizers' nine lines, or every metric of a benchmark that does not have those."""
    metrics = result.summary.metrics
    keys = _SCORES_TXT_KEYS if metrics.keys() >= set(_SCORES_TXT_KEYS) else list(metrics)
    path.write_text("".join(f"{key}: {metrics[key]}\n" for key in keys), encoding="utf-8")
