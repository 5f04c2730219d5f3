"""Tables, progress and warnings for every command. Their text is never read as markup."""

import io
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

import click
from rich import box
from rich import progress as bars
from rich.console import Console
from rich.table import Column, Table

if TYPE_CHECKING:
    from scoring.benchmark import Progress

_SECONDS_BETWEEN_LINES = 5


def printable(text: str) -> str:
    """Text from a file, without the control characters that a terminal would obey."""
    return "".join(one if one.isprintable() or one == "\n" else ascii(one)[1:-1] for one in text)


def warn(text: str) -> None:
    click.echo(f"{click.style('Warning:', fg='yellow')} {printable(text)}", err=True)


def table_console(width: int | None = None) -> Console:
    if isinstance(sys.stdout, io.TextIOWrapper):
        # Names can be in any script, and the output's encoding need not hold them.
        sys.stdout.reconfigure(errors="backslashreplace")
    return Console(markup=False, emoji=False, highlight=False, width=width)


def text_table(first: str, *figures: str) -> Table:
    columns = (Column(printable(heading), justify="right") for heading in figures)
    return Table(printable(first), *columns, box=box.SIMPLE_HEAD)


@contextmanager
def progress_bars() -> Iterator["Progress"]:
    """A callback that draws a bar for each step, or writes a line now and then where there is no terminal."""
    console = Console(stderr=True)
    if not console.is_interactive:
        yield _progress_lines()
        return
    display = bars.Progress(
        bars.TextColumn("{task.description}", markup=False),
        bars.BarColumn(),
        bars.TaskProgressColumn(),
        bars.TimeRemainingColumn(),
        console=console,
        transient=True,
        redirect_stdout=False,
    )
    tasks: dict[str, bars.TaskID] = {}

    def draw(step: str, done: int, total: int) -> None:
        if step not in tasks:
            tasks[step] = display.add_task(printable(step))
        display.update(tasks[step], completed=done, total=total or None)

    with display:
        yield draw


def _progress_lines() -> "Progress":
    written: dict[str, tuple[float, int]] = {}

    def write(step: str, done: int, total: int) -> None:
        now = time.monotonic()
        when, done_then = written.get(step, (now - _SECONDS_BETWEEN_LINES, -1))
        if done != done_then and (done == total or now - when >= _SECONDS_BETWEEN_LINES):
            written[step] = (now, done)
            click.echo(printable(step) + (f": {done:,} of {total:,}" if total else ""), err=True)

    return write


def describe_fields_read(id_field: str, prediction_field: str, kind: str = "answers") -> str:
    return f"Read ids from {id_field!r} and {kind} from {prediction_field!r}."
