"""`sciboard baseline`. Django's parts are imported only for a phase, and `openai` only for a model."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import click

from sciboard.baselines.answers import Answers, most_frequent_answers, random_answers
from sciboard.baselines.model_run import ModelRun
from sciboard.baselines.task import Task, examples_outside, local_task
from sciboard.cli.chat import ModelArguments, model_options, refuse_mistakes, warn_of_all
from sciboard.cli.errors import readable_errors
from sciboard.cli.grading import set_up
from sciboard.cli.options import map_option, options_option
from sciboard.client.options import INPUT_FILE
from sciboard.client.terminal import printable, warn
from scoring import Item, read_gold, read_inputs
from scoring.prompts import Prompter, prompter_for
from scoring.run import naming_file


@dataclass(frozen=True, kw_only=True)
class _Arguments(ModelArguments):
    """The command's options."""

    name: str | None
    inputs: Path | None
    images: Path | None
    competition: str | None
    phase: str | None
    row: str | None
    guess: str | None
    examples: Path | None
    limit: int | None
    allow_missing_images: bool
    rename: dict[str, str]
    options: dict[str, str]


@click.command()
@click.argument("name", metavar="[BENCHMARK]", required=False)
@click.option("--inputs", type=INPUT_FILE, help="The items to answer. A gold file will do.")
@click.option("--images", type=click.Path(exists=True, path_type=Path), help="A folder or a zip.")
@click.option("--competition", help="With --phase, in place of files: the items of the site on this machine.")
@click.option("--phase", help="A phase of that competition.")
@click.option("--row", metavar="NAME", help="Add the result to the phase as a baseline row.")
@model_options
@click.option("--guess", type=click.Choice(["random", "most-frequent"]), help="In place of a model.")
@click.option("--examples", type=INPUT_FILE, help="Another split's gold. Without it, the run is zero-shot.")
@click.option("--limit", type=click.IntRange(min=1), help="Try the first N items only.")
@click.option("--allow-missing-images", is_flag=True, help="Ask such items without their images.")
@map_option
@options_option
def baseline(**given: Any) -> None:
    """Answer a split with a model, or by guessing, and write a prediction file.

    The key, if the endpoint needs one, comes from OPENAI_API_KEY. The same command resumes a run.
    """
    args = _Arguments(**given)
    _check_usage(args)
    with readable_errors():
        (_on_phase if args.competition else _on_files)(args)


def _check_usage(args: _Arguments) -> None:
    from_files = (args.name, args.inputs)
    from_site = (args.competition, args.phase)
    model = (args.model, args.api_url)
    mistakes = {
        "Give BENCHMARK and --inputs, or else --competition and --phase.": not (
            (all(from_files) and not any(from_site)) or (all(from_site) and not any(from_files))
        ),
        "A phase has its own images and options.": args.phase and (args.images or args.options),
        "Give --model and --api-url, or else --guess.": any(model) if args.guess else not all(model),
        "--row needs --competition and --phase.": args.row is not None and not args.phase,
        "A run with --limit is a trial, and cannot be a row.": args.row is not None and args.limit,
        "--guess most-frequent needs --examples, the gold whose answers it counts.": (
            args.guess == "most-frequent" and not (args.examples or args.phase)
        ),
    }
    refuse_mistakes(mistakes)
    args.checked_output(args.inputs, args.examples)


def _on_files(args: _Arguments) -> None:
    assert args.name and args.inputs
    benchmark, limits = set_up(args.name, args.options)
    with naming_file("The inputs"):
        inputs = read_inputs(benchmark, args.inputs, rename=args.rename, limits=limits)
    warn_of_all(inputs.warnings)
    with local_task(benchmark, inputs.items, args.images, limits) as task:
        _write(args, _answer(args, task))


def _on_phase(args: _Arguments) -> None:
    from sciboard.cli.site import local_site, named_phase

    assert args.competition and args.phase
    with local_site():
        from django.db import close_old_connections

        from sciboard.baselines.on_site import add_baseline_row, check_row_name, most_frequent_on, split_task

        phase = named_phase(args.competition, args.phase)
        if args.row is not None:
            check_row_name(phase, args.row)
        counts_on_site = args.guess == "most-frequent" and not args.examples
        answers = most_frequent_on(phase.split) if counts_on_site else _answer(args, split_task(phase.split))
        _write(args, answers)
        if args.row:
            # A run takes hours, in which the connection may have lapsed and the gold been corrected.
            close_old_connections()
            phase = named_phase(args.competition, args.phase)
            row = add_baseline_row(phase=phase, name=args.row, answers=answers, actor=None)
            click.echo(printable(f"{row} is queued, and joins the board once it is scored."))


def _answer(args: _Arguments, task: Task) -> Answers:
    if args.guess == "random":
        return random_answers(task.benchmark, task.items, args.seed)
    if args.guess and args.examples:
        return most_frequent_answers(task.benchmark, task.items, _examples(args, task), args.examples.name)
    return _ask_model(args, task)


def _ask_model(args: _Arguments, task: Task) -> Answers:
    prompter = _prompter(args, task)
    with args.asker() as asker:
        return ModelRun(
            task=replace(task, items=task.items[: args.limit]),
            prompter=prompter,
            asker=asker,
            seed=args.seed,
            allow_missing_images=args.allow_missing_images,
            missing_images_option="--allow-missing-images",
        ).answers()


def _prompter(args: _Arguments, task: Task) -> Prompter:
    zero_shot = prompter_for(task.benchmark)
    if not args.examples:
        if zero_shot.takes_examples:
            warn("Without --examples this run is zero-shot, unlike the benchmark's own baseline.")
        return zero_shot
    if not zero_shot.takes_examples:
        raise click.UsageError(f"{task.benchmark.title} is asked zero-shot. Leave out --examples.")
    given = _examples(args, task)
    usable = examples_outside(task, given)
    if dropped := len(given) - len(usable):
        warn(f"Examples left out, since they lack an answer or are among the items: {dropped:,}.")
    return prompter_for(task.benchmark, usable)


def _examples(args: _Arguments, task: Task) -> Sequence[Item]:
    assert args.examples
    with naming_file("The examples"):
        return read_gold(task.benchmark, args.examples, rename=args.rename).items


def _write(args: _Arguments, answers: Answers) -> None:
    assert args.output
    written = replace(answers, by_id=dict(list(answers.by_id.items())[: args.limit]))
    args.output.write_bytes(written.as_file(args.output.suffix))
    click.echo(printable(f"Wrote {len(written.by_id):,} predictions to {args.output}. {answers.method}"))
    if args.limit:
        warn("This is a trial: the file stops at --limit. Leave that out to run the rest.")
