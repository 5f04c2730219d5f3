"""`submit` and `leaderboard`, for both `sciboard` and `sciboard-client`."""

import json
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from enum import IntEnum
from pathlib import Path
from typing import NoReturn

import click
import httpx

from . import output
from .options import INPUT_FILE, field_options, json_option, together
from .remote_site import RemoteSite, SiteRefused, SiteUnavailable, checked_token, checked_url, fact_fields
from .target import UnclearTarget, board_target, upload_target
from .terminal import printable, warn


class Exit(IntEnum):
    FILE_REFUSED = 1
    NOT_ALLOWED = 3
    QUOTA_USED = 4
    UNAVAILABLE = 5
    NOT_SCORED = 6


_EXIT_BY_STATUS = {413: Exit.FILE_REFUSED, 422: Exit.FILE_REFUSED, 429: Exit.QUOTA_USED}


def _fact_fields(context: click.Context, option: click.Parameter, facts: tuple[str, ...]) -> dict[str, str]:
    answers = {}
    for fact in facts:
        key, equals, answer = fact.partition("=")
        if not (key and equals):
            raise click.BadParameter("Give it as KEY=VALUE, such as open_weights=yes.")
        answers[key] = answer
    return fact_fields(answers)


def _checked_by(check: Callable[[str], object]) -> Callable[[click.Context, click.Parameter, str], object]:
    def callback(context: click.Context, option: click.Parameter, text: str) -> object:
        try:
            return check(text)
        except ValueError as error:
            raise click.BadParameter(str(error)) from None

    return callback


_site_options = together(
    click.option(
        "--url",
        envvar="SCIBOARD_URL",
        show_envvar=True,
        required=True,
        callback=_checked_by(checked_url),
        help="The site.",
    ),
    click.option(
        "--token",
        envvar="SCIBOARD_TOKEN",
        show_envvar=True,
        default="",
        callback=_checked_by(checked_token),
        help="Your API token.",
    ),
    click.option("--competition", "slug", help="Its short name. Needed if there are several."),
    click.option("--phase", "phase_slug", help="Its short name. Needed if there are several."),
    json_option,
)


@click.command()
@click.argument("file", type=INPUT_FILE)
@_site_options
@click.option("--wait", is_flag=True, help="Wait for the scores.")
@click.option("--check", is_flag=True, help="Only check the file, which costs no quota.")
@click.option("--name", default="", help="A name for the run.")
@click.option("--description", default="", help="How the run was made.")
@click.option("--link", default="", help="The address of its paper or code.")
@click.option(
    "--fact",
    "facts",
    multiple=True,
    callback=_fact_fields,
    help="An answer to the fact sheet, as KEY=VALUE. Repeat it for more.",
)
@field_options
def submit(
    file: Path,
    url: httpx.URL,
    token: str,
    slug: str | None,
    phase_slug: str | None,
    as_json: bool,
    wait: bool,
    check: bool,
    id_field: str,
    prediction_field: str,
    facts: dict[str, str],
    **details: str,
) -> None:
    """Upload a prediction file to a site."""
    if not token:
        raise click.UsageError("Set SCIBOARD_TOKEN, or give --token. You can make a token on the site.")
    if wait and check:
        raise click.UsageError("--check scores nothing, so there is nothing to --wait for.")
    site = RemoteSite(url, token, output.status_printer())
    details |= facts
    fields = {"id_field": id_field, "prediction_field": prediction_field}
    with _readable_errors(as_json):
        slug, phase = upload_target(site, slug, phase_slug)
        if check:
            result = site.check(slug, phase["slug"], file, fields)
        else:
            result = site.submit(slug, phase["slug"], file, details | fields)
        if result.get("is_repeat"):
            output.print_repeat(has_details=any(details.values()))
        if wait:
            click.echo(printable(f"Received as {result['url']}"), err=True)
            result |= site.wait(result, output.early_printer(phase))
    for warning in result["warnings"]:
        warn(warning)
    if as_json:
        click.echo(json.dumps(result, indent=2))
    elif check:
        output.print_check(result)
    else:
        output.print_submission(result, phase)
    if result.get("status") in {"failed", "withdrawn"}:
        _fail(Exit.NOT_SCORED, result["error"] or f"The submission's status is {result['status']}.")


@click.command()
@_site_options
@click.option("--all-columns", is_flag=True, help="Show every column, not only the ranking metric.")
@click.option(
    "--fact", "facts", multiple=True, callback=_fact_fields, help="Rank only the runs with this KEY=VALUE."
)
def leaderboard(
    url: httpx.URL,
    token: str,
    slug: str | None,
    phase_slug: str | None,
    as_json: bool,
    all_columns: bool,
    facts: dict[str, str],
) -> None:
    """Show a leaderboard of a site."""
    site = RemoteSite(url, token, output.status_printer())
    with _readable_errors(as_json):
        slug, phase = board_target(site, slug, phase_slug)
        board = site.leaderboard(slug, phase["slug"], **facts)
    if as_json:
        click.echo(json.dumps(board, indent=2))
    else:
        output.print_board(board, phase, board["columns"] if all_columns else [board["primary"]])


@contextmanager
def _readable_errors(as_json: bool) -> Iterator[None]:
    try:
        yield
    except UnclearTarget as unclear:
        raise click.UsageError(printable(unclear.advice("--{}"))) from None
    except SiteRefused as refusal:
        if as_json:
            click.echo(json.dumps(refusal.body, indent=2))
        _fail(_EXIT_BY_STATUS.get(refusal.status, Exit.NOT_ALLOWED), str(refusal))
    except SiteUnavailable as reason:
        _fail(Exit.UNAVAILABLE, str(reason))
    except OSError as error:
        _fail(Exit.FILE_REFUSED, str(error))


def _fail(code: Exit, message: str) -> NoReturn:
    click.echo(f"Error: {printable(message)}", err=True)
    raise click.exceptions.Exit(code)
