"""`sciboard compare`: the board's intervals and paired tests, for local files."""

import json
from pathlib import Path
from typing import Literal

import click

from sciboard.cli import compare_output
from sciboard.cli.compare_output import Run
from sciboard.cli.errors import readable_errors
from sciboard.cli.grading import (
    benchmark_argument,
    engine_option,
    gold_option,
    reading_options,
    set_up,
    with_chosen_metrics,
)
from sciboard.cli.progress import progress_bars
from sciboard.cli.score_output import fields_read
from sciboard.client.options import INPUT_FILE, json_option
from sciboard.client.terminal import printable, warn
from sciboard.config.paths import cache_dir
from scoring import Benchmark, Gold, GradingContext, Predictions, read_gold, read_predictions, summarize
from scoring.run import naming_file
from scoring.statistics import resample


@click.command()
@benchmark_argument
@click.argument("files", metavar="FILE FILE...", type=INPUT_FILE, nargs=-1)
@gold_option
@click.option("--predictions", type=INPUT_FILE, multiple=True, help="Another way to name a FILE. Repeatable.")
@click.option("--metric", help="What to compare on, which may be a mean. By default, the primary metric.")
@json_option
@reading_options
@engine_option
def compare(
    name: str,
    files: tuple[Path, ...],
    gold: Path,
    predictions: tuple[Path, ...],
    metric: str | None,
    as_json: bool,
    allow_partial: bool,
    id_field: str,
    prediction_field: str,
    rename: dict[str, str],
    options: dict[str, str],
    engine: Literal["tuned", "reference"],
) -> None:
    """Say which of several prediction files differ significantly."""
    benchmark, limits = set_up(name, options)
    benchmark = with_chosen_metrics(benchmark, [metric] if metric else [])
    paths, metric = (*predictions, *files), benchmark.primary
    if len(paths) < 2:
        raise click.UsageError("Name at least two prediction files.")
    with readable_errors(), progress_bars() as progress:
        with naming_file("Gold"):
            split = read_gold(benchmark, gold, rename=rename, limits=limits)
        # Every file is checked before any is graded, which can take minutes.
        read = []
        for path in paths:
            with naming_file(f"The {path}"):
                read.append(
                    read_predictions(
                        benchmark,
                        path,
                        split.ids,
                        allow_partial=allow_partial,
                        limits=limits,
                        id_field=id_field,
                        prediction_field=prediction_field,
                        items=split.items,
                    )
                )
        context = GradingContext(progress=progress, cache_dir=cache_dir(), engine=engine)
        runs = [
            _grade(str(path), benchmark, split, one, metric, context)
            for path, one in zip(paths, read, strict=True)
        ]
    if not any(run.estimate for run in runs):
        raise click.ClickException(
            printable(f"{metric} is undefined for every file. Choose another --metric.")
        )
    report = compare_output.report(benchmark, split, metric, runs)
    for warning in report["warnings"]:
        warn(warning)
    if as_json:
        click.echo(json.dumps(report, indent=2))
    else:
        compare_output.print_tables(benchmark, report)


def _grade(
    name: str, benchmark: Benchmark, gold: Gold, read: Predictions, metric: str, context: GradingContext
) -> Run:
    scores = benchmark.grade(gold, read, context)
    metrics = summarize(benchmark, gold, scores).metrics
    value = metrics[metric]
    estimate = None if value is None else resample(benchmark, gold, scores).estimate(metric, value)
    return Run(name, metrics, estimate, (*read.warnings, *scores.warnings), fields_read(read))
