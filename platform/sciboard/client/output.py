"""A site's responses, for a person at a terminal."""

from collections.abc import Callable, Iterable
from decimal import ROUND_HALF_UP, Decimal, localcontext

import click
from rich.table import Table

from .remote_site import Json
from .terminal import describe_fields_read, printable, table_console, text_table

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


def early_printer(phase: Json) -> Callable[[Json], None]:
    """Prints an unfinished submission's early metrics, and then how long the rest will take, each once."""
    has_metrics = has_estimate = False

    def watch(submission: Json) -> None:
        nonlocal has_metrics, has_estimate
        # A site on release 0.1.0 gives neither field.
        metrics, seconds = submission.get("early_metrics"), submission.get("seconds_left")
        if metrics and not has_metrics:
            has_metrics = True
            click.echo("Early metrics, which do not rank yet:", err=True)
            table_console(stderr=True).print(_metrics_table(metrics, phase, ranking=None))
        if has_metrics and seconds is not None and not has_estimate:
            has_estimate = True
            click.echo(f"The rest will take about {_duration(seconds)}.", err=True)

    return watch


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
        table_console().print(_metrics_table(submission["metrics"], phase, ranking=phase["primary"]))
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


def _metrics_table(metrics: Json, phase: Json, ranking: str | None) -> Table:
    table = text_table("metric", "score")
    for name, value in metrics.items():
        table.add_row(printable(name) + " (ranks)" * (name == ranking), _figure(value, name, phase))
    return table


def _duration(seconds: float) -> str:
    return f"{max(round(seconds), 1)} s" if seconds < 90 else f"{round(seconds / 60)} min"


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
    with localcontext() as context:
        context.rounding = ROUND_HALF_UP
        text = f"{(100 if style['as_percent'] else 1) * Decimal(repr(round(value, 12))):.{style['digits']}f}"
    return text if float(text) else text.removeprefix("-")
