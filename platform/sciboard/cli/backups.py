"""Backing a site up, and restoring it."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import click
from django.conf import settings
from django.db import DatabaseError

from sciboard.cli.errors import readable_errors
from sciboard.cli.progress import progress_bars
from sciboard.client.options import INPUT_FILE
from sciboard.client.terminal import warn
from sciboard.operations.database import start_django
from scoring.benchmark import Progress


@contextmanager
def _site_as_it_is() -> Iterator[Progress]:
    """Not migrated, so that a new release can back a site up before it changes anything."""
    with readable_errors(DatabaseError):
        start_django()
        with progress_bars() as progress:
            yield progress


@click.command()
@click.argument("file", type=click.Path(dir_okay=False, path_type=Path))
def backup(file: Path) -> None:
    """Copy the database and the stored files into FILE, while the site runs."""
    with _site_as_it_is() as progress:
        from sciboard.backups.saving import write_backup

        warnings = write_backup(target=file, progress=progress)
    for warning in warnings:
        warn(warning)
    click.echo(f"Wrote {file}. Keep it private: it holds hidden gold, accounts and the secret key.")


@click.command()
@click.argument("file", type=INPUT_FILE)
def restore(file: Path) -> None:
    """Fill an empty, stopped site from the backup FILE, on either database."""
    with _site_as_it_is() as progress:
        from sciboard.backups.restoring import restore_backup, secret_key_file

        manifest = restore_backup(source=file, progress=progress)
    if os.environ.get("SCIBOARD_SECRET_KEY") and manifest.secret_key != settings.SECRET_KEY:
        warn(
            "SCIBOARD_SECRET_KEY is not the backup's key, so people must sign in again and mailed links "
            f"stop working. To keep them, set it to the content of {secret_key_file()}."
        )
    click.echo(f"Restored the site as it was at {manifest.made_at:%Y-%m-%d %H:%M} UTC. Start it now.")
