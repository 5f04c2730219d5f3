"""A site's responses, for a person at a terminal."""

from collections.abc import Callable, Iterable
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
            heading = printable(name) + " (ranks)" * (name == phase["primary"])
            table.add_row(heading, _figure(value, name, phase))
        table_console().print(table)
        _print_directions(submission["metrics"], phase)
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
        values = row["metrics"]
        figures = [_figure(values[name], name, phase) if name in values else "-" for name in columns]
        interval = " to ".join(_figure(end, board.get("primary", ""), phase) for end in row["interval"] or ())
        table.add_row(_row_heading(row), *figures, *[interval] * has_intervals)
    table_console(width=_WIDTH).print(table)
    _print_directions(columns, phase)


def _print_directions(names: Iterable[str], phase: Json) -> None:
    if lower := [name for name in names if not _style(name, phase)["higher_is_better"]]:
        click.echo(printable(f"Lower is better in {', '.join(lower)}."))


def _style(name: str, phase: Json) -> Json:
    """A site on release 0.1.0 describes no metric, and shows all alike."""
    usual = {
        "higher_is_better": True,
        "as_percent": phase["as_percent"],
        "digits": 1 if phase["as_percent"] else 4,
    }
    style: Json = phase.get("columns", {}).get(name, usual)
    return style


def _print_fields(result: Json) -> None:
    # A site on release 0.1.0 names them only in a check.
    if "id_field" in result:
        click.echo(describe_fields_read(result["id_field"], result["prediction_field"]))


def _row_heading(row: Json) -> str:
    role = "contrastive" if row["contrastive"] else row["kind"]
    heading = f"{row['rank'] or '':>3}  {row['name']}" + f" ({role})" * (role != "team")
    return printable(heading).replace("\n", " ")


def _figure(value: float | None, name: str, phase: Json) -> str:
    """Rounded as by `scoring.metric.rounded_text`, which the client must not load."""
    if value is None:
        return "undefined"
    style = _style(name, phase)
    with localcontext(rounding=ROUND_HALF_UP):
        return f"{(100 if style['as_percent'] else 1) * Decimal(repr(round(value, 12))):z.{style['digits']}f}"
