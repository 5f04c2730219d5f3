from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, TypeVar

from django.forms import BaseForm
from django.http import HttpRequest

from sciboard.errors import Declined
from scoring import Refusal

AnyForm = TypeVar("AnyForm", bound=BaseForm)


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


def bind(form_class: Callable[..., AnyForm], request: HttpRequest, **keywords: Any) -> AnyForm:
    sent = (request.POST, request.FILES) if request.method == "POST" else ()
    return form_class(*sent, **keywords)
