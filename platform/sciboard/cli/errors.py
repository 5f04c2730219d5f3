"""What the user can fix ends a command with a message, and no traceback."""

from collections.abc import Iterator
from contextlib import contextmanager

import click

from sciboard.client.terminal import printable
from sciboard.errors import Declined
from scoring import ModelUnavailable, Refusal


@contextmanager
def readable_errors(*others: type[Exception]) -> Iterator[None]:
    fixable: tuple[type[Exception], ...] = (Declined, Refusal, ModelUnavailable, OSError, *others)
    try:
        yield
    except BrokenPipeError:
        # Click ends quietly on this one.
        raise
    except fixable as error:
        raise click.ClickException(printable(str(error))) from None
