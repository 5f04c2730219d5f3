"""A site's responses, for a person at a terminal."""

from collections.abc import Callable
from decimal import ROUND_HALF_UP, Decimal, localcontext

import click

from sciboard.cli.client import Json
from sciboard.cli.terminal import describe_fields_read, printable, table_console, text_table

#: More than any board needs, so that no name or figure is cut short.
_WIDTH = 2000


def status_printer() -> Callable[[str], None]:
    """Prints a line to standard error, unless it says the same as the last."""
    last = ""

    def report(line: str) -> None:
        nonlocal last
        if line != last:
            click.echo(printable(line), err=True)
        last = line

    return report


def print_check(check: Json) -> None:
    click.echo(f"The file is valid, with predictions for {check['predicted']:,} of {check['items']:,} items.")
    _print_fields(check)
    click.echo("Nothing was submitted.")


def print_repeat(*, has_details: bool) -> None:
    saved = " The details that you gave are saved." * has_details
    click.echo(f"That file is a repeat of your latest run, and cost no quota.{saved}", err=True)


def print_submission(submission: Json, phase: Json) -> None:
    place = f"{submission['competition']}/{submission['phase']}"
    summary = f"Submission {submission['number']} to {place}: {submission['status']}. {submission['url']}"
    click.echo(printable(summary))
    _print_fields(submission)
    if submission["metrics"]:
        table = text_table("metric", "score")
        for name, value in submission["metrics"].items():
            table.add_row(printable(name) + " (ranks)" * (name == phase["primary"]), _figure(value, phase))
        table_console().print(table)
    elif submission["status"] == "scored":
        click.echo("The file is valid. This phase hides its scores until the organizers reveal them.")


def print_board(board: Json, phase: Json, columns: list[str]) -> None:
    if not board["rows"]:
        click.echo(
            "This board is hidden until its reveal." if board["hidden"] else "This board has no rows yet."
        )
        return
    has_intervals = any(row["interval"] for row in board["rows"])
    table = text_table(phase["title"], *columns, *["interval"] * has_intervals)
    for row in board["rows"]:
        figures = [_figure(row["metrics"].get(column), phase) for column in columns]
        interval = " to ".join(_figure(end, phase) for end in row["interval"] or ())
        table.add_row(_row_heading(row), *figures, *[interval] * has_intervals)
    table_console(width=_WIDTH).print(table)


def _print_fields(result: Json) -> None:
    # A site on release 0.1.0 names them only in a check.
    if "id_field" in result:
        click.echo(describe_fields_read(result["id_field"], result["prediction_field"]))


def _row_heading(row: Json) -> str:
    role = "contrastive" if row["contrastive"] else row["kind"]
    heading = f"{row['rank'] or '':>3}  {row['name']}" + f" ({role})" * (role != "team")
    return printable(heading).replace("\n", " ")


def _figure(value: float | None, phase: Json) -> str:
    """Rounded as by `scoring.metric.rounded_text`, which the client must not load."""
    if value is None:
        return "-"
    with localcontext(rounding=ROUND_HALF_UP):
        return f"{Decimal(repr(round(value, 12))):z{'.1%' if phase['as_percent'] else '.4f'}}".removesuffix(
            "%"
        )
