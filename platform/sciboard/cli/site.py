"""What the commands that use a site's database share."""

from collections.abc import Iterator
from contextlib import contextmanager

import click
from django.db import OperationalError

from sciboard.errors import Declined
from sciboard.operations.logs import one_line
from sciboard.server.database import migrate, start_django
from scoring import Refusal


@contextmanager
def local_site() -> Iterator[None]:
    """Django is ready and the database migrated. What the user can mend ends without a traceback."""
    try:
        start_django()
        migrate()
        yield
    except (Declined, Refusal, OSError) as reason:
        raise click.ClickException(str(reason)) from None
    except OperationalError as error:
        raise click.ClickException(
            f"The database cannot be used: {one_line(error)} (`sciboard doctor` says more)"
        ) from None
