"""The commands that keep running. Django's parts are imported once `local_site` has set it up."""

import logging
import os
import socket
from collections.abc import Iterator
from contextlib import contextmanager

import click
from django.conf import settings
from django.core.management import execute_from_command_line
from django.db import connection

from sciboard.cli.site import local_site
from sciboard.operations import programs
from sciboard.operations.database import start_django
from sciboard.operations.supervisor import Program, supervise

logger = logging.getLogger(__name__)

_host = click.option("--host", default="127.0.0.1", show_default=True, help="The address to listen on.")
_port = click.option("--port", type=click.IntRange(0, 65535), default=8000, show_default=True)


@click.command()
@_host
@_port
@click.option("--no-worker", is_flag=True, help="Serve pages only, and leave the jobs to `sciboard worker`.")
def serve(host: str, port: int, no_worker: bool) -> None:
    """Run the site: web server, workers and sweeper."""
    with _site_at(host, port) as (listener, address):
        _announce(address, [])
        _run([programs.web_server(listener), *([] if no_worker else _job_programs())])


@click.command()
@_host
@_port
def demo(host: str, port: int) -> None:
    """Run the site with sample competitions."""
    click.echo("Preparing the database …")
    with _site_at(host, port) as (listener, address):

        def load() -> list[Program]:
            click.echo("Preparing the sample competitions …")
            from sciboard.demo.loading import load_demo

            _announce(address, load_demo())
            connection.close()
            return [programs.web_server(listener)]

        # The workers fetch the model and score while the samples load, and no page is served half filled.
        # A line for each of the samples' jobs would push the logins off the terminal.
        supervise(_job_programs(log_jobs=False), then=load)


@click.command()
def worker() -> None:
    """Run the jobs of a site that is served elsewhere."""
    with local_site():
        _run(_job_programs())


@click.command(context_settings={"ignore_unknown_options": True, "help_option_names": []})
@click.argument("arguments", nargs=-1)
def manage(arguments: tuple[str, ...]) -> None:
    """Run one of Django's management commands, such as changepassword."""
    start_django()
    execute_from_command_line(["sciboard manage", *arguments])


@contextmanager
def _site_at(host: str, port: int) -> Iterator[tuple[socket.socket, str]]:
    """The listening socket, and the address to tell."""
    with _listen(host, port) as listener, local_site():
        served_at = os.environ["_SCIBOARD_SERVED_AT"] = f"http://127.0.0.1:{listener.getsockname()[1]}"
        yield listener, settings.SITE_URL or served_at


def _announce(address: str, notes: list[str]) -> None:
    from sciboard.accounts.first_staff import first_staff_path

    path = first_staff_path()
    if settings.LOG_FORMAT == "json":
        # This output is collected and kept, so it must not hold the link.
        logger.info("SciBoard is at %s/", address)
        if path:
            logger.warning("The site has no staff account. `sciboard doctor` gives a link that creates one.")
        return
    if path:
        notes = [*notes, f"Create the staff account (this link works once): {address}{path}"]
    click.echo("\n  ".join([f"\nSciBoard is at {address}/", *notes, f"Its data is in {settings.DATA_DIR}"]))
    click.echo("Ctrl-C stops it.\n")


def _listen(host: str, port: int) -> socket.socket:
    try:
        listener = socket.create_server(
            (host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET
        )
    except OSError as error:
        raise click.ClickException(
            f"Cannot listen on port {port}: {error.strerror}. Try another --port."
        ) from None
    # For connections made before gunicorn sets it. Without it, a body waits 40 ms behind its headers.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def _job_programs(*, log_jobs: bool = True) -> list[Program]:
    return [*programs.workers(log_jobs=log_jobs), programs.sweeper()]


def _run(to_run: list[Program]) -> None:
    connection.close()
    supervise(to_run)
