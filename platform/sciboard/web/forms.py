from collections.abc import Iterator
from contextlib import contextmanager

from django.forms import BaseForm

from sciboard.errors import Declined
from scoring import Refusal


@contextmanager
def errors_shown_on(form: BaseForm) -> Iterator[None]:
    """Turn a broken rule or a refused file into errors of the form, and go on after the block."""
    try:
        yield
    except Declined as reason:
        form.add_error(None, str(reason))
    except Refusal as refusal:
        for problem in refusal.problems:
            form.add_error(None, str(problem))
