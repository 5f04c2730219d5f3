"""Progress for every command. Its text is never read as markup."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

import click
from rich import progress as bars
from rich.console import Console

from sciboard.client.terminal import printable

if TYPE_CHECKING:
    from scoring.benchmark import Progress

_SECONDS_BETWEEN_LINES = 5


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
