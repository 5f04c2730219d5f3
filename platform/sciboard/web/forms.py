import hashlib
import json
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


def shown_version(request: HttpRequest, form: BaseForm) -> str:
    """For the hidden field `shown`. It stays that of the first page, however often the form comes back."""
    return request.POST.get("shown", _fingerprint(form))


def check_not_stale(request: HttpRequest, form: BaseForm) -> None:
    """An old tab would put back the values that have changed since it was opened."""
    if shown_version(request, form) != _fingerprint(form):
        raise Declined(
            "Nothing was saved, because this was changed elsewhere after you opened the page. "
            "Copy what you want to keep, and open the page again."
        )


def _fingerprint(form: BaseForm) -> str:
    """Of the stored values that it starts from."""
    values = {name: form.initial.get(name) for name in form.fields}
    return hashlib.sha256(json.dumps(values, default=str).encode()).hexdigest()
