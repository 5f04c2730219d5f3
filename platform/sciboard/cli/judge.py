"""`sciboard judge`, which needs no database and loads no model of its own."""

from pathlib import Path
from typing import Any

import click

from sciboard.cli.chat import ModelArguments, dry_run_option, model_options, warn_of_all
from sciboard.cli.errors import readable_errors
from sciboard.cli.grading import benchmark_argument, gold_option, reading_options, set_up
from sciboard.client.options import INPUT_FILE
from sciboard.client.terminal import printable
from sciboard.errors import Declined
from sciboard.judging.judge import judge_cases
from sciboard.record_files import record_file
from scoring import read_gold, read_predictions
from scoring.reading.verdicts import VerdictFile, as_row, read_verdicts
from scoring.run import naming_file
from scoring.verdicts import Pool, given_answers, undecided

_COLUMNS = ("id", "prediction", "correct", "by", "gold_key")


@click.command()
@benchmark_argument
@gold_option
@click.option("--predictions", type=INPUT_FILE, required=True, help="The answers to judge.")
@click.option("--verdicts", type=INPUT_FILE, help="Those that exist. The output has them too.")
@dry_run_option
@model_options
@reading_options
def judge(
    name: str,
    gold: Path,
    predictions: Path,
    verdicts: Path | None,
    dry_run: bool,
    allow_partial: bool,
    id_field: str,
    prediction_field: str,
    rename: dict[str, str],
    options: dict[str, str],
    **given: Any,
) -> None:
    """Ask a model about the answers that the rules do not accept, and write a file for `score --verdicts`.

    Their questions and gold are sent to the endpoint. Its key, if it needs one, comes from OPENAI_API_KEY.
    The same command resumes a run.
    """
    args, (benchmark, limits) = ModelArguments(**given), set_up(name, options)
    output = None if dry_run else args.checked_output(gold, predictions, verdicts)
    if output:
        args.check_model()
    with readable_errors():
        with naming_file("Gold"):
            split = read_gold(benchmark, gold, rename=rename, limits=limits)
        with naming_file("Predictions"):
            run = read_predictions(
                benchmark,
                predictions,
                split.ids,
                allow_partial=allow_partial,
                limits=limits,
                id_field=id_field,
                prediction_field=prediction_field,
                items=split.items,
            )
        with naming_file("Verdicts"):
            known = (
                read_verdicts(benchmark, verdicts, split, limits=limits) if verdicts else VerdictFile((), ())
            )
        warn_of_all([*split.warnings, *run.warnings, *known.warnings])
        cases = undecided(given_answers(benchmark, split, run), Pool(known.verdicts))
        if not output:
            click.echo(len(cases))
            return
        texts = (case.text for case in (*cases, *(one.case for one in known.verdicts)))
        if output.suffix.lower() == ".csv" and any("\r" in text for text in texts):
            raise Declined(
                "Some answers hold a carriage return, which a table loses. End --output in .jsonl."
            )
        with args.asker() as asker:
            judged = judge_cases(benchmark, split, cases, asker)
        rows = [as_row(one) for one in (*known.verdicts, *judged.verdicts)]
        output.write_bytes(record_file(_COLUMNS, rows, output.suffix))
        click.echo(printable(f"Wrote {len(rows):,} verdicts to {output}. {judged}"))
