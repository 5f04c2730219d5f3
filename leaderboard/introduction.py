"""What the overview tells a newcomer: a few items, and the dates."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime

from sciboard.accounts.models import Viewer
from sciboard.competitions.gold import current_gold
from sciboard.competitions.item_display import ItemDisplay, item_displays
from sciboard.competitions.models import Competition, Phase, Split
from sciboard.competitions.rules import can_view_gold, can_view_inputs
from sciboard.data_releases.listing import listed_splits
from sciboard.errors import DamagedFile

_EXAMPLES = 3
_CANDIDATES = 60
_BRIEF_CHARACTERS = 300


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
    """Brief items from all over the split, each on a figure of its own."""
    try:
        items = current_gold(split).items
    except DamagedFile:
        # The rest of the page does not need the file.
        return []
    items = items[:: max(1, len(items) // _CANDIDATES)]
    candidates = [
        Example(display, item.answers)
        for item, display in zip(items, item_displays(split, items), strict=True)
        if display.view.question
    ]
    chosen: list[Example] = []
    while candidates and len(chosen) < _EXAMPLES:
        chosen.append(min(candidates, key=lambda one: _drawbacks(one.item, chosen)))
        candidates.remove(chosen[-1])
    return chosen


def _drawbacks(item: ItemDisplay, chosen: Sequence[Example]) -> tuple[bool, ...]:
    """The gravest first."""
    view, others = item.view, [one.item for one in chosen]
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
