from collections.abc import Iterator
from contextlib import contextmanager

from django.contrib import messages
from django.http import HttpRequest

from sciboard.errors import Declined
from scoring import Refusal


@contextmanager
def outcome_shown(request: HttpRequest, success: str) -> Iterator[None]:
    """Say on the next page that the block worked, or which rule it broke."""
    try:
        yield
    except (Declined, Refusal) as reason:
        messages.error(request, str(reason))
    else:
        messages.success(request, success)
