"""Where the address names no environment, the header X-Deployment does."""

import uuid
from importlib.metadata import version as installed_version
from typing import Any

from django.http import HttpResponse
from pydantic import BaseModel

from sciboard.accounts.requests import SignedInRequest
from sciboard.competitions.gold import current_gold
from sciboard.competitions.models import Competition
from sciboard.environments import episodes
from sciboard.environments.catalogue import (
    Environment,
    ProtocolError,
    environments,
    find_environment,
    position_at,
    position_of,
)
from sciboard.environments.episodes import Json
from sciboard.environments.models import Episode
from sciboard.environments.protocol import body, endpoint, events, session_id


class TaskRange(BaseModel):
    split: str
    start: int | None = None
    stop: int | None = None


class TaskAt(BaseModel):
    split: str
    index: int


class NewEpisode(BaseModel):
    env_name: str | None = None
    task_spec: dict[str, Any] | None = None
    split: str | None = None
    index: int | None = None


class ToolCall(BaseModel):
    name: str
    input: dict[str, Any]


@endpoint("GET")
def version(request: SignedInRequest) -> Json:
    return {"version": installed_version("sciboard"), "build_sha": None}


@endpoint("GET")
def list_environments(request: SignedInRequest) -> list[str]:
    found = environments(request.user).values()
    return [one.name for one in found if one.track.competition.visibility == Competition.Visibility.LISTED]


@endpoint("GET")
def tools(request: SignedInRequest, environment: str = "") -> Json:
    return episodes.tools(_named(request, environment).track.benchmark)


@endpoint("GET")
def splits(request: SignedInRequest, environment: str = "") -> list[Json]:
    return [{"name": name, "type": _split_type(name)} for name in _named(request, environment).splits]


@endpoint("POST")
def tasks(request: SignedInRequest, environment: str = "") -> Json:
    found, wanted = _named(request, environment), body(request, TaskRange)
    return {"tasks": found.tasks(wanted.split, slice(wanted.start, wanted.stop)), "env_name": found.name}


@endpoint("POST")
def num_tasks(request: SignedInRequest, environment: str = "") -> Json:
    split = _named(request, environment).split(body(request, TaskRange).split)
    return {"num_tasks": len(current_gold(split).items)}


@endpoint("POST")
def task(request: SignedInRequest, environment: str = "") -> Json:
    found, wanted = _named(request, environment), body(request, TaskAt)
    position = position_at(found.split(wanted.split), wanted.index)
    return {"task": found.tasks(wanted.split, slice(position, position + 1))[0], "env_name": found.name}


@endpoint("POST")
def create_session(request: SignedInRequest) -> HttpResponse:
    """Nothing is stored yet: the client opens a session even to list the tasks."""
    return events(str(uuid.uuid4()))


@endpoint("POST")
def create(request: SignedInRequest) -> Json:
    wanted = body(request, NewEpisode)
    found = _named(request, wanted.env_name or "")
    if wanted.task_spec is not None:
        split = found.split(wanted.task_spec.get("split"))
        position = position_of(split, wanted.task_spec.get("id"))
    elif wanted.index is not None:
        split = found.split(wanted.split)
        position = position_at(split, wanted.index)
    else:
        raise ProtocolError(422, "Give task_spec, or split and index.")
    episodes.start(user=request.user, session_id=session_id(request), split=split, position=position)
    return {"sid": session_id(request)}


@endpoint("POST")
def ping(request: SignedInRequest) -> Json:
    _episode(request)
    return {"status": "ok"}


@endpoint("GET")
def task_tools(request: SignedInRequest, environment: str = "") -> Json:
    return episodes.tools(_episode(request).gold.split.benchmark)


@endpoint("GET")
def prompt(request: SignedInRequest, environment: str = "") -> list[Json]:
    return episodes.prompt(_episode(request))


@endpoint("GET")
def messages(request: SignedInRequest, environment: str = "") -> list[Json]:
    return [{"role": "user", "blocks": episodes.prompt(_episode(request)), "detail": None}]


@endpoint("POST")
def call(request: SignedInRequest, environment: str = "") -> HttpResponse:
    wanted = body(request, ToolCall)
    return events(session_id(request), episodes.call(_episode(request), wanted.name, wanted.input))


@endpoint("POST")
def delete(request: SignedInRequest) -> Json:
    Episode.objects.filter(user=request.user, session_id=session_id(request)).delete()
    return {"sid": session_id(request)}


def _named(request: SignedInRequest, name: str) -> Environment:
    return find_environment(request.user, name or request.headers.get("X-Deployment", "").rpartition("/")[2])


def _episode(request: SignedInRequest) -> Episode:
    return episodes.resume(request.user, session_id(request))


def _split_type(name: str) -> str:
    """The standard knows three."""
    words = {"train": "train", "val": "validation", "dev": "validation"}
    return next((kind for word, kind in words.items() if word in name.lower()), "test")
