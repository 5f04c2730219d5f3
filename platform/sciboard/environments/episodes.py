"""An episode from its start to its one call."""

import base64
import hashlib
import json
from collections.abc import Mapping
from datetime import timedelta
from typing import Any

from django.utils import timezone

from sciboard.accounts.models import User
from sciboard.competitions.gold import current_version, load_gold
from sciboard.competitions.item_display import item_displays
from sciboard.competitions.models import Split
from sciboard.config.storage import load_bytes
from sciboard.environments.catalogue import ProtocolError
from sciboard.environments.models import Episode
from sciboard.environments.rules import can_play_environment
from scoring import Benchmark, Item
from scoring.datasets import bounded_image
from scoring.prompts import task_text
from scoring.rewards import Tool, reward, tool_of

#: Since the client was last heard from. It pings every ten seconds.
LIFETIME = timedelta(minutes=15)
LONGEST_ANSWER = 100_000
_IMAGE_PIXELS = 2048

Json = dict[str, Any]


def start(*, user: User, session_id: str, split: Split, position: int) -> None:
    """Safe to repeat."""
    now = timezone.now()
    Episode.objects.filter(expires_at__lt=now - LIFETIME).delete()
    task = {"gold": current_version(split), "position": position}
    episode, _ = Episode.objects.get_or_create(
        user=user, session_id=session_id, defaults={**task, "expires_at": now + LIFETIME}
    )
    if (episode.gold.split, episode.position) != (split, position):
        raise ProtocolError(400, "Session already exists, with another task.")


def resume(user: User, session_id: str) -> Episode:
    found = Episode.objects.filter(user=user, session_id=session_id)
    episode, now = found.select_related("gold__split__track__competition").first(), timezone.now()
    if episode is None:
        raise ProtocolError(404, "This session has no episode. It was never created, or has ended.")
    split = episode.gold.split
    if episode.expires_at < now or not can_play_environment(user, split):
        raise ProtocolError(410, "The episode has expired.")
    # Not at every ping, to spare the database.
    if episode.expires_at < now + LIFETIME - timedelta(minutes=1):
        found.update(expires_at=now + LIFETIME)
    return episode


def tools(benchmark: Benchmark) -> Json:
    tool = tool_of(benchmark)
    properties = {name: {"type": "string"} for name in (tool.argument, *tool.optional)}
    schema = {"type": "object", "properties": properties, "required": [tool.argument]}
    return {"tools": [{"name": tool.name, "description": tool.description, "input_schema": schema}]}


def prompt(episode: Episode) -> list[Json]:
    split, item = episode.gold.split, _item(episode)
    question = task_text(split.benchmark, item.fields)
    blocks = [_text(f"{question}\n\nGive your answer by calling the tool {tool_of(split.benchmark).name}.")]
    for stored in filter(None, item_displays(split, [item])[0].images):
        image = bounded_image(load_bytes(stored.file), _IMAGE_PIXELS)
        data = base64.b64encode(image.data).decode()
        blocks.append({"type": "image", "mimeType": image.content_type, "data": data, "detail": None})
    return blocks


def call(episode: Episode, name: str, arguments: Mapping[str, Any]) -> Json:
    """The first valid call ends the episode. Repeating it gives the same result."""
    benchmark = episode.gold.split.benchmark
    tool = tool_of(benchmark)
    if refusal := _invalid(tool, name, arguments):
        return refusal
    digest = hashlib.sha256(json.dumps(arguments, sort_keys=True).encode()).hexdigest()
    row = Episode.objects.filter(pk=episode.pk)
    if episode.reward is None:
        earned = reward(benchmark, _item(episode), arguments[tool.argument])
        row.filter(reward=None).update(reward=earned, call_sha256=digest)
    stored = row.filter(call_sha256=digest).values_list("reward", flat=True).first()
    if stored is None:
        return _error("episode_finished", "The episode has finished: it takes one answer.")
    blocks = [_text("Correct." if stored else "Incorrect.")]
    return {"ok": True, "output": {"blocks": blocks, "metadata": None, "reward": stored, "finished": True}}


def _invalid(tool: Tool, name: str, arguments: Mapping[str, Any]) -> Json | None:
    if name != tool.name:
        return _error("not_found", f"{name[:100]!r} is not a valid tool. Call {tool.name}.")
    answer = arguments.get(tool.argument)
    if not isinstance(answer, str) or len(answer) > LONGEST_ANSWER:
        return _error(
            "input_validation", f"Give {tool.argument} as a string, of at most {LONGEST_ANSWER:,} characters."
        )
    return None


def _item(episode: Episode) -> Item:
    return load_gold(episode.gold).items[episode.position]


def _text(text: str) -> Json:
    return {"type": "text", "text": text, "detail": None}


def _error(reason: str, message: str) -> Json:
    return {"ok": False, "error": message, "reason": reason}
