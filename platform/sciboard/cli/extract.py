"""`sciboard extract`, which needs no database and no gold."""

import copy
from pathlib import Path
from typing import Any

import click

from sciboard.chat.extracting import extract_answers, extraction_requests
from sciboard.cli.chat import ModelArguments, dry_run_option, model_options, warn_of_all
from sciboard.cli.errors import readable_errors
from sciboard.cli.grading import benchmark_argument, reading_options, set_up
from sciboard.client.options import INPUT_FILE
from sciboard.client.terminal import describe_fields_read, printable, warn
from sciboard.errors import Declined
from sciboard.record_files import record_file
from scoring import Benchmark, Predictions, read_inputs, read_predictions
from scoring.data import Extraction
from scoring.prompts.extraction import takes_extractions
from scoring.reading.findings import first_few
from scoring.run import naming_file


@click.command()
@benchmark_argument
@click.option("--inputs", type=INPUT_FILE, required=True, help="The items. A gold file will do.")
@click.option("--predictions", type=INPUT_FILE, required=True, help="The whole responses.")
@dry_run_option
@model_options
@reading_options
def extract(
    name: str,
    inputs: Path,
    predictions: Path,
    dry_run: bool,
    allow_partial: bool,
    id_field: str,
    prediction_field: str,
    rename: dict[str, str],
    options: dict[str, str],
    **given: Any,
) -> None:
    """Have a model take the short answer out of each response, and write predictions with an `extraction`.

    No gold is sent. The key, if the endpoint needs one, comes from OPENAI_API_KEY. The same command resumes
    a run.
    """
    args, (benchmark, limits) = ModelArguments(**given), set_up(name, options)
    if not takes_extractions(benchmark):
        raise click.UsageError(f"{name} is not scored on a model's extractions.")
    output = None if dry_run else args.checked_output(inputs, predictions)
    if output:
        args.check_model()
    with readable_errors():
        with naming_file("Inputs"):
            split = read_inputs(benchmark, inputs, rename=rename, limits=limits)
        with naming_file("Predictions"):
            run = read_predictions(
                _reading_responses(benchmark),
                predictions,
                split.ids,
                allow_partial=allow_partial,
                limits=limits,
                id_field=id_field,
                prediction_field=prediction_field,
                items=split.items,
            )
        warn_of_all([*split.warnings, *run.warnings])
        click.echo(printable(describe_fields_read(run.id_field, run.answer_field, "responses")), err=True)
        requests = extraction_requests(split.items, run)
        if not output:
            click.echo(len({one.key for one in requests.values()}))
            return
        if output.suffix.lower() == ".csv" and _has_repeats(run):
            raise Declined("The run has repeats, which a table cannot tell apart. End --output in .jsonl.")
        with args.asker() as asker:
            extraction = extract_answers(requests, asker)
        if unanswered := [item_id for item_id, text in requests if (item_id, text) not in extraction.answers]:
            warn(f"Without a usable reply, and left blank: {len(unanswered):,} ({first_few(unanswered)}).")
        rows = _rows(benchmark, run, extraction)
        output.write_bytes(record_file(list(rows[0]), rows, output.suffix))
        found = sum(bool(row[benchmark.prediction_field]) for row in rows)
        click.echo(printable(f"Wrote {len(rows):,} predictions to {output}, {found:,} with an extraction."))


def _reading_responses(benchmark: Benchmark) -> Benchmark:
    """It passes over the short answers that a file may have already."""
    reader = copy.copy(benchmark)
    reader.reads, reader.prediction_field = "responses", "response"
    return reader


def _has_repeats(run: Predictions) -> bool:
    return any(len(repeats) > 1 for repeats in run.answers.values())


def _rows(benchmark: Benchmark, run: Predictions, extraction: Extraction) -> list[dict[str, object]]:
    rows: list[dict[str, object]] = [
        {
            benchmark.id_field: item_id,
            benchmark.prediction_field: extraction.answers.get((item_id, response), ""),
            "extracted_by": extraction.model,
            "response": response,
        }
        for item_id, repeats in run.answers.items()
        for response in repeats
    ]
    if not _has_repeats(run):
        return rows
    # Only a tool's file may repeat an id, so the rows get the two fields that mark EvalScope's.
    return [{"index": index, "model_output": None, **row} for index, row in enumerate(rows)]
