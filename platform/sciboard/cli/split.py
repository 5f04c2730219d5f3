"""`sciboard split`, which needs no database."""

from collections.abc import Mapping
from decimal import Decimal
from pathlib import Path
from tempfile import TemporaryDirectory

import click

from sciboard.cli.errors import readable_errors
from sciboard.cli.grading import benchmark_argument, gold_option, set_up
from sciboard.cli.options import map_option, options_option
from sciboard.client.terminal import printable, table_console, text_table, warn
from sciboard.errors import Declined
from scoring import Refusal
from scoring.datasets import inspect_gold
from scoring.datasets.drafted import items_to_split
from scoring.datasets.splitting import Division, read_parts, split_gold
from scoring.reading.gold import read_gold_records
from scoring.reading.values import as_json
from scoring.run import naming_file


def _percents(context: click.Context, option: click.Parameter, text: str) -> dict[str, Decimal]:
    try:
        return read_parts(text)
    except Refusal as refusal:
        raise click.BadParameter(printable(str(refusal))) from None


@click.command()
@benchmark_argument
@gold_option
@click.option(
    "--parts",
    metavar="NAME=PERCENT,...",
    default="train=70,validation=10,test=20",
    show_default=True,
    callback=_percents,
    help="The percentages add up to 100.",
)
@click.option("--seed", type=int, default=0, show_default=True, help="The same seed gives the same files.")
@click.option(
    "--output",
    type=click.Path(file_okay=False, path_type=Path),
    required=True,
    help="The folder that gets NAME.json for each part.",
)
@click.option("--whole-papers", is_flag=True, help="Keep the items that share a paper_id in one part.")
@click.option("--confirmed-only", is_flag=True, help="Leave out drafts that no person has confirmed.")
@click.option("--overwrite", is_flag=True, help="Replace files of the parts' names.")
@map_option
@options_option
def split(
    name: str,
    gold: Path,
    parts: dict[str, Decimal],
    seed: int,
    output: Path,
    whole_papers: bool,
    confirmed_only: bool,
    overwrite: bool,
    rename: dict[str, str],
    options: dict[str, str],
) -> None:
    """Split gold into parts. A figure or pair stays whole, and figure types are spread evenly."""
    benchmark, limits = set_up(name, options)
    with readable_errors():
        with naming_file("Gold"):
            whole, records = read_gold_records(benchmark, gold, rename=rename, limits=limits)
        chosen = items_to_split(benchmark, whole, confirmed_only=confirmed_only)
        division = split_gold(benchmark, chosen.gold, parts, seed=seed, whole_papers=whole_papers)
        files = {}
        for part in division.parts:
            lines = ",\n".join(as_json(records[item_id]) for item_id in part.gold.ids)
            files[output / f"{part.name}.json"] = f"[\n{lines}\n]\n".encode()
        for path, content in files.items():
            _check_target(path, content, gold, overwrite)
        _write_all(output, files)
    for warning in (*whole.warnings, *chosen.notes, *division.warnings):
        warn(warning)
    for part in division.parts:
        for warning in inspect_gold(benchmark, part.gold):
            warn(f"{part.name}: {warning}")
    _show(division)
    click.echo(printable(f"Wrote {', '.join(path.name for path in files)} to {output}."))


def _check_target(path: Path, content: bytes, gold: Path, overwrite: bool) -> None:
    if not path.exists():
        return
    if path.is_dir() or path.samefile(gold):
        what = "a folder" if path.is_dir() else "the gold itself"
        raise Declined(f"Nothing was written: {path} is {what}. Choose another --output.")
    if not overwrite and path.read_bytes() != content:
        raise Declined(
            f"Nothing was written: {path} exists, with other content. "
            "Choose another --output, or replace it with --overwrite."
        )


def _write_all(folder: Path, files: Mapping[Path, bytes]) -> None:
    """A full disk must not leave a new part beside an old one, with which it would share items."""
    folder.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(dir=folder, prefix=".split-") as waiting:
        for path, content in files.items():
            Path(waiting, path.name).write_bytes(content)
        for path in files:
            Path(waiting, path.name).replace(path)


def _show(division: Division) -> None:
    parts = division.parts
    table = text_table("", "All", *(part.name for part in parts))
    table.add_row("Items", f"{division.item_count:,}", *(f"{len(part.gold.items):,}" for part in parts))
    table.add_row("Share of the items", "", *(f"{division.percent_of(part):.1f}%" for part in parts))
    for name, overall in division.common_types.items():
        shares = (overall, *(part.percent_of_type(name) for part in parts))
        table.add_row(printable(name), *(f"{share:.1f}%" for share in shares))
    table_console().print(table)
