"""What the overview tells a newcomer: a few items, and the dates."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime

from sciboard.accounts.models import Viewer
from sciboard.competitions.gold import current_gold
from sciboard.competitions.item_display import ItemDisplay, item_displays
from sciboard.competitions.models import Competition, Phase, Split
from sciboard.competitions.rules import can_view_gold, can_view_inputs
from sciboard.data_releases.listing import contents_key, listed_splits
from sciboard.errors import DamagedFile
from sciboard.web.caching import cached_by
from scoring import Item

_EXAMPLES = 3
_CANDIDATES = 60
_BRIEF_CHARACTERS = 300
_CACHED_SPLITS = 100


@dataclass(frozen=True)
class Example:
    item: ItemDisplay
    gold: Sequence[str]


@dataclass(frozen=True)
class Milestone:
    at: datetime
    phase: Phase
    what: str


def example_split(viewer: Viewer, competition: Competition) -> Split | None:
    """Public gold only, for organizers too: they should see the page that everybody sees."""
    public = (split for split in listed_splits(competition) if split.gold_is_public)
    return next((one for one in public if can_view_inputs(viewer, one) and can_view_gold(viewer, one)), None)


def examples_of(split: Split) -> list[Example]:
    """Of a split from `example_split`."""
    try:
        items = _example_items(split)
    except DamagedFile:
        # The rest of the page does not need the file.
        return []
    return [
        Example(shown, item.answers) for item, shown in zip(items, item_displays(split, items), strict=True)
    ]


@cached_by(contents_key, _CACHED_SPLITS)
def _example_items(split: Split) -> list[Item]:
    """Brief items from all over the split, each on a figure of its own."""
    items = current_gold(split).items
    items = items[:: max(1, len(items) // _CANDIDATES)]
    candidates = [one for one in item_displays(split, items) if one.view.question]
    chosen: list[ItemDisplay] = []
    while candidates and len(chosen) < _EXAMPLES:
        chosen.append(min(candidates, key=lambda one: _drawbacks(one, chosen)))
        candidates.remove(chosen[-1])
    by_id = {item.id: item for item in items}
    return [by_id[one.id] for one in chosen]


def _drawbacks(item: ItemDisplay, others: Sequence[ItemDisplay]) -> tuple[bool, ...]:
    """The gravest first."""
    view = item.view
    return (
        not any(item.images),
        any(item.images == other.images for other in others),
        len(view.question) + sum(len(text) for _, text in view.options) > _BRIEF_CHARACTERS,
        any(view.question.split()[:3] == other.view.question.split()[:3] for other in others),
        any(bool(view.options) == bool(other.view.options) for other in others[-1:]),
    )


def timeline(phases: Sequence[Phase]) -> list[Milestone]:
    milestones = (
        Milestone(at, phase, what)
        for phase in phases
        for at, what in (
            (phase.opens_at, "Submissions open"),
            (phase.closes_at, "Deadline"),
            (phase.reveal_at, "Results"),
        )
        if at
    )
    return sorted(milestones, key=lambda one: one.at)
