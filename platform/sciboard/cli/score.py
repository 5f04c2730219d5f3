"""`sciboard score` and `sciboard validate`, which need no database or server."""

import json
from pathlib import Path
from typing import Literal

import click

from sciboard.cli import score_output
from sciboard.cli.errors import readable_errors
from sciboard.cli.grading import (
    benchmark_argument,
    engine_option,
    gold_option,
    reading_options,
    set_up,
    with_chosen_metrics,
)
from sciboard.cli.narrowing import narrowed
from sciboard.cli.progress import progress_bars
from sciboard.client.options import INPUT_FILE, json_option
from sciboard.client.terminal import warn
from sciboard.config.paths import cache_dir
from scoring import GradingContext, read_inputs, read_predictions, score_files
from scoring.run import naming_file
from scoring.verdicts import with_judged_accuracy

_predictions_option = click.option(
    "--predictions", "--pred_file", "predictions", type=INPUT_FILE, required=True, help="The predictions."
)


@click.command()
@benchmark_argument
@gold_option
@_predictions_option
@json_option
@click.option(
    "--items",
    type=click.Path(dir_okay=False, writable=True, path_type=Path),
    help="Write each item's scores to this CSV file.",
)
@click.option(
    "--only", type=INPUT_FILE, help="Count only the items whose ids this file lists, one on a line."
)
@click.option("--verdicts", type=INPUT_FILE, help="Verdicts on answers, which add judged_accuracy.")
@click.option(
    "--metric",
    "metrics",
    multiple=True,
    help="The primary metric, which may be 'mean(A,B)' or 'mean(A by BREAKDOWN)'. Repeat it for more means.",
)
@reading_options
@engine_option
@click.option(
    "--bootstrap-seed",
    type=click.IntRange(min=0),
    help="Draws the interval's resamples. By default, it follows from the ids.",
)
@click.option(
    "--output_file_path",
    "scores_folder",
    type=click.Path(file_okay=False, writable=True, path_type=Path),
    help="Write scores.txt into this folder, as the SciVQA organizers' script does.",
)
def score(
    name: str,
    gold: Path,
    predictions: Path,
    as_json: bool,
    items: Path | None,
    only: Path | None,
    verdicts: Path | None,
    metrics: tuple[str, ...],
    allow_partial: bool,
    id_field: str,
    prediction_field: str,
    rename: dict[str, str],
    options: dict[str, str],
    engine: Literal["tuned", "reference"],
    bootstrap_seed: int | None,
    scores_folder: Path | None,
) -> None:
    """Score a prediction file against a gold file."""
    grader, limits = set_up(name, options)
    benchmark = with_chosen_metrics(with_judged_accuracy(grader) if verdicts else grader, metrics)
    if (
        items
        and items.exists()
        and any(map(items.samefile, filter(None, (gold, predictions, only, verdicts))))
    ):
        raise click.BadParameter("It would overwrite a file that is being scored.", param_hint="--items")
    with readable_errors():
        # Before the scoring, which can take minutes.
        for folder in filter(None, (items and items.parent, scores_folder)):
            folder.mkdir(parents=True, exist_ok=True)
        with progress_bars() as progress:
            result = score_files(
                grader,
                gold,
                predictions,
                allow_partial=allow_partial,
                id_field=id_field,
                prediction_field=prediction_field,
                rename=rename,
                limits=limits,
                context=GradingContext(progress=progress, cache_dir=cache_dir(), engine=engine),
                verdicts=verdicts,
                means=metrics,
            )
        if only:
            result = narrowed(benchmark, result, only)
        for warning in result.warnings:
            warn(warning)
        if as_json:
            click.echo(json.dumps(score_output.as_json(benchmark, result, bootstrap_seed), indent=2))
        else:
            score_output.print_tables(benchmark, result, bootstrap_seed)
        if items:
            score_output.write_items(benchmark, result, items)
        if scores_folder:
            score_output.write_scores_txt(result, scores_folder / "scores.txt")


@click.command()
@benchmark_argument
@click.option("--inputs", type=INPUT_FILE, required=True, help="The split's public inputs.")
@_predictions_option
@json_option
@reading_options
def validate(
    name: str,
    inputs: Path,
    predictions: Path,
    as_json: bool,
    allow_partial: bool,
    id_field: str,
    prediction_field: str,
    rename: dict[str, str],
    options: dict[str, str],
) -> None:
    """Check a prediction file as an upload is checked, with no gold and no model."""
    benchmark, limits = set_up(name, options)
    with readable_errors():
        with naming_file("Inputs"):
            split = read_inputs(benchmark, inputs, rename=rename, limits=limits)
        with naming_file("Predictions"):
            read = read_predictions(
                benchmark,
                predictions,
                split.ids,
                allow_partial=allow_partial,
                limits=limits,
                id_field=id_field,
                prediction_field=prediction_field,
                items=split.items,
            )
    for warning in read.warnings:
        warn(warning)
    if as_json:
        counts = {"benchmark": benchmark.name, "items": len(split.ids), "predicted": len(read.answers)}
        report = {**counts, "fields": score_output.fields_read(read), "warnings": read.warnings}
        click.echo(json.dumps(report, indent=2))
    else:
        click.echo(
            f"The file is valid, with predictions for {len(read.answers):,} of {len(split.ids):,} items."
        )
        click.echo(score_output.describe_fields(read))
