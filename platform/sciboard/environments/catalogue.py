"""Which environments there are, and their tasks. Rewards give gold away, so only public gold is served."""

from dataclasses import dataclass
from typing import Any

from django.db.models import Count

from sciboard.accounts.models import Viewer
from sciboard.competitions.gold import current_gold
from sciboard.competitions.models import Split, Track
from sciboard.environments.rules import can_play_environment


class ProtocolError(Exception):
    def __init__(self, status: int, detail: str) -> None:
        super().__init__(detail)
        self.status = status


@dataclass(frozen=True)
class Environment:
    name: str
    track: Track
    splits: dict[str, Split]

    def split(self, name: object) -> Split:
        if not isinstance(name, str) or name not in self.splits:
            raise ProtocolError(400, f"Invalid split. {self.name} has: {', '.join(self.splits)}.")
        return self.splits[name]

    def tasks(self, split_name: str, chosen: slice = slice(None)) -> list[dict[str, Any]]:
        return [
            {"split": split_name, "id": item_id}
            for item_id in current_gold(self.split(split_name)).ids[chosen]
        ]


def environments(viewer: Viewer) -> dict[str, Environment]:
    """Each is named after its competition, plus the track where there are several."""
    public = Split.objects.filter(gold_is_public=True, gold__isnull=False).select_related(
        "gold", "release", "track__competition__terms_requirement"
    )
    public = public.prefetch_related("phases", "track__competition__organizers")
    found: dict[str, Environment] = {}
    for split in public.annotate(tracks=Count("track__competition__tracks")).order_by("tracks", "pk"):
        competition = split.track.competition
        name = competition.slug if split.tracks == 1 else f"{competition.slug}-{split.track.slug}"
        if can_play_environment(viewer, split):
            environment = found.setdefault(name, Environment(name, split.track, {}))
            if environment.track == split.track:
                environment.splits[split.name] = split
    return found


def find_environment(viewer: Viewer, name: str) -> Environment:
    if environment := environments(viewer).get(name):
        return environment
    raise ProtocolError(
        404,
        f"There is no environment {name!r}. Only splits with public gold are served. "
        "Where they are behind a competition's terms, accept those on its Data page.",
    )


def position_at(split: Split, index: int) -> int:
    """A negative index counts from the end."""
    try:
        return range(len(current_gold(split).items))[index]
    except IndexError:
        raise ProtocolError(400, "Invalid index.") from None


def position_of(split: Split, item_id: object) -> int:
    try:
        return current_gold(split).ids.index(item_id)
    except ValueError:
        raise ProtocolError(400, "The task is not one of this split's.") from None
