"""`sciboard draft`."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import click

from sciboard.cli.chat import ModelArguments, model_options, warn_of_all
from sciboard.cli.errors import readable_errors
from sciboard.cli.progress import progress_bars
from sciboard.client.options import INPUT_FILE
from sciboard.client.terminal import printable, warn
from sciboard.drafting.model_run import DEFAULT_ATTEMPTS, MOST_ATTEMPTS, check_some_are_drafted, fill_drafts
from sciboard.errors import Declined
from sciboard.record_files import record_file
from scoring import Benchmark, Item, Refusal, get_benchmark
from scoring.datasets import open_images
from scoring.drafting.drafts import Draft
from scoring.drafting.figures import read_figures
from scoring.drafting.items import describe_yield, drafted_items, gap_warnings
from scoring.drafting.prompt import DEFAULT_FIGURE_TYPES, figure_types_in
from scoring.drafting.questions import has_question_types
from scoring.drafting.records import STATUS_FIELD, Status, new_id
from scoring.drafting.screening import Flaw, Screened, screen
from scoring.run import naming_file

_LISTED_FOR_A_FLAW = 20


@dataclass(frozen=True, kw_only=True)
class _Arguments(ModelArguments):
    """The command's options."""

    name: str
    figures: Path
    images: Path
    figure_types: tuple[str, ...]
    attempts: int
    limit: int | None
    skip_flagged: bool
    dry_run: bool


def _figure_types(context: click.Context, option: click.Parameter, text: str) -> tuple[str, ...]:
    try:
        return figure_types_in(text)
    except Refusal as refusal:
        raise click.BadParameter(str(refusal)) from None


@click.command()
@click.argument("name", metavar="BENCHMARK")
@click.option("--figures", type=INPUT_FILE, required=True, help="A table with image_file and caption.")
@click.option(
    "--images", type=click.Path(exists=True, path_type=Path), required=True, help="A folder or a zip."
)
@model_options
@click.option(
    "--figure-types",
    default=", ".join(DEFAULT_FIGURE_TYPES),
    show_default=True,
    callback=_figure_types,
    help="What the model chooses from, with commas.",
)
@click.option(
    "--attempts",
    type=click.IntRange(1, MOST_ATTEMPTS),
    default=DEFAULT_ATTEMPTS,
    show_default=True,
    help="The most replies for one figure.",
)
@click.option("--limit", type=click.IntRange(min=1), help="Try the first N figures only.")
@click.option("--skip-flagged", is_flag=True, help="Leave out duplicates and low-resolution images.")
@click.option("--dry-run", is_flag=True, help="List every flawed image, count the requests, and send none.")
def draft(**given: Any) -> None:
    """Have a model classify figures and draft seven questions on each, and write them as a gold file.

    The key, if the endpoint needs one, comes from OPENAI_API_KEY. The same command resumes a run.
    """
    args = _Arguments(**given)
    if not args.dry_run:
        args.check_model()
        args.checked_output(args.figures)
    with readable_errors():
        if not has_question_types(benchmark := get_benchmark(args.name)):
            raise click.UsageError("Questions can be drafted only for scivqa.")
        with naming_file("The figures"):
            listed, warnings = read_figures(args.figures)
        warn_of_all(warnings)
        with open_images(args.images, names=[figure.image for figure in listed]) as source:
            with progress_bars() as progress:
                screened = screen([one for one in listed if not one.is_excluded], source.read, progress)
            drafts = _chosen(args, screened)
            if args.dry_run:
                click.echo(f"Requests: {len(drafts):,}, and at most {len(drafts) * args.attempts:,}.")
                return

            def read_image(name: str) -> bytes | None:
                return image.data if (image := source.read(name)) else None

            with args.asker() as asker:
                fill_drafts(drafts, asker, read_image, args.figure_types, args.attempts)
        _write(args, benchmark, drafts)


def _chosen(args: _Arguments, screened: Sequence[Screened]) -> list[Draft]:
    def is_kept(one: Screened) -> bool:
        return bool(one.sha256) and not (one.flaws and args.skip_flagged)

    for flaw in Flaw:
        if flawed := [one for one in screened if flaw in one.flaws]:
            shown = flawed if args.dry_run else flawed[:_LISTED_FOR_A_FLAW]
            fate = "kept, unless you give --skip-flagged" if is_kept(flawed[0]) else "left out"
            lines = [f"  {one.figure.image}: {one.flaws[flaw]}" for one in shown]
            more = ["  --dry-run lists them all."] if len(shown) < len(flawed) else []
            warn("\n".join([f"{flaw.capitalize()} images: {len(flawed):,}, {fate}.", *lines, *more]))
    if not (kept := list(filter(is_kept, screened))):
        raise Declined("No figure is left to draft. Check --images, and the table's column 'image_file'.")
    return [Draft(one.figure, one.sha256) for one in kept[: args.limit]]


def _write(args: _Arguments, benchmark: Benchmark, drafts: Sequence[Draft]) -> None:
    assert args.model and args.output
    output = args.output
    check_some_are_drafted(drafts)
    items = drafted_items(drafts, args.model, _secret_beside(output))

    def file_of(status: Status) -> bytes:
        records = [_record(benchmark, item) for item in items if item.fields[STATUS_FIELD] == status]
        names = list(dict.fromkeys(name for record in records for name in record))
        return record_file(names, records, output.suffix)

    output.write_bytes(file_of(Status.DRAFTED))
    click.echo(printable(f"Wrote {output}. {describe_yield(drafts)}"))
    warn_of_all(gap_warnings(drafts))
    unwritten = output.with_suffix(f".unwritten{output.suffix}")
    if any(item.fields[STATUS_FIELD] == Status.UNWRITTEN for item in items):
        unwritten.write_bytes(file_of(Status.UNWRITTEN))
        warn(f"The questions to write are listed in {unwritten}.")
    else:
        unwritten.unlink(missing_ok=True)
    if args.limit:
        warn("This is a trial: the file stops at --limit. Leave that out to draft the rest.")


def _record(benchmark: Benchmark, item: Item) -> dict[str, Any]:
    return {benchmark.id_field: item.id, **item.fields, benchmark.answer_field: item.answers[0]}


def _secret_beside(output: Path) -> str:
    """Stored, so that an item keeps its id when the command is run again."""
    path = output.with_name(f".{output.name}.secret")
    if not (path.exists() and path.stat().st_size):
        path.write_text(new_id())
    return path.read_text()
