"""The Open Reward Standard's requests and responses: headers, JSON bodies and server-sent events."""

import json
import re
from collections.abc import Callable
from functools import wraps
from typing import Any, TypeVar

from django.http import HttpRequest, HttpResponse, JsonResponse
from django.views.decorators.cache import never_cache
from django.views.decorators.csrf import csrf_exempt
from pydantic import BaseModel, ValidationError

from sciboard.accounts.tokens import user_of_token
from sciboard.environments.catalogue import ProtocolError

_SESSION_ID = re.compile(r"[\w-]{1,100}", re.ASCII)

Body = TypeVar("Body", bound=BaseModel)
View = Callable[..., Any]


def endpoint(method: str) -> Callable[[View], Callable[..., HttpResponse]]:
    """The view gets the token's user, and may return plain JSON values."""

    def decorate(view: View) -> Callable[..., HttpResponse]:
        @csrf_exempt
        @never_cache
        @wraps(view)
        def respond(request: HttpRequest, **arguments: str) -> HttpResponse:
            try:
                _admit(request, method)
                result = view(request, **arguments)
            except ProtocolError as error:
                return JsonResponse({"detail": str(error)}, status=error.status)
            return result if isinstance(result, HttpResponse) else JsonResponse(result, safe=False)

        return respond

    return decorate


def session_id(request: HttpRequest) -> str:
    given = request.headers.get("X-Session-ID", "")
    if not _SESSION_ID.fullmatch(given):
        raise ProtocolError(400, "Send the id from /create_session as the header X-Session-ID.")
    return given


def body(request: HttpRequest, shape: type[Body]) -> Body:
    try:
        return shape.model_validate_json(request.body)
    except ValidationError as error:
        problems = (f"{'.'.join(map(str, one['loc'])) or 'body'}: {one['msg']}" for one in error.errors())
        raise ProtocolError(422, "; ".join(problems)) from None


def events(task_id: str, result: object = None) -> HttpResponse:
    """A stream that is complete at once, since nothing here takes time."""
    end = "" if result is None else json.dumps(result)
    stream = f"event: task_id\ndata: {task_id}\n\nevent: end\ndata: {end}\n\n"
    return HttpResponse(stream, content_type="text/event-stream")


def _admit(request: HttpRequest, method: str) -> None:
    user = user_of_token(request.headers.get("X-API-Key", ""))
    if user is None:
        raise ProtocolError(401, "Send a SciBoard token as the header X-API-Key.")
    if request.method != method:
        raise ProtocolError(405, f"Use {method}.")
    request.user = user
