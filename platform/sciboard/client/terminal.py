"""Tables and warnings for every command. Their text is never read as markup."""

import io
import sys

import click
from rich import box
from rich.console import Console
from rich.table import Column, Table


def printable(text: str) -> str:
    """Text from a file, without the control characters that a terminal would obey."""
    return "".join(one if one.isprintable() or one == "\n" else ascii(one)[1:-1] for one in text)


def warn(text: str) -> None:
    click.echo(f"{click.style('Warning:', fg='yellow')} {printable(text)}", err=True)


def table_console(width: int | None = None, *, stderr: bool = False) -> Console:
    if isinstance(sys.stdout, io.TextIOWrapper):
        # Names can be in any script, and the output's encoding need not hold them.
        sys.stdout.reconfigure(errors="backslashreplace")
    return Console(markup=False, emoji=False, highlight=False, width=width, stderr=stderr)


def text_table(first: str, *figures: str) -> Table:
    columns = (Column(printable(heading), justify="right") for heading in figures)
    return Table(printable(first), *columns, box=box.SIMPLE_HEAD)


def describe_fields_read(id_field: str, prediction_field: str, kind: str = "answers") -> str:
    return f"Read ids from {id_field!r} and {kind} from {prediction_field!r}."
