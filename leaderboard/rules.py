"""Which figures and downloads a viewer of a board may see."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from sciboard.accounts.models import Viewer
from sciboard.competitions.lookup import with_access_facts
from sciboard.competitions.models import Competition, Part, Phase, Split
from sciboard.competitions.parts import category_sizes
from sciboard.competitions.rules import (
    SMALLEST_SHOWN_SLICE,
    can_view_competition,
    can_view_gold,
    is_organizer,
    shown_part,
)


def can_view_archive(viewer: Viewer, competition: Competition) -> bool:
    """It holds all the gold."""
    splits = (phase.split for phase in with_access_facts(competition.phases.all()))
    return can_view_competition(viewer, competition) and all(
        can_view_gold(viewer, split) for split in splits if split.gold_id
    )


def can_view_confusion(viewer: Viewer, split: Split) -> bool:
    """Its rows count the gold's labels, and a changed answer moves between cells that name its label."""
    return can_view_gold(viewer, split)


def can_view_category_sizes(viewer: Viewer, phase: Phase) -> bool:
    """Compared with the whole split's, a part's counts hint at which items are in that part."""
    return shown_part(phase) != Part.PUBLIC or can_view_gold(viewer, phase.split)


@dataclass(frozen=True)
class SliceRule:
    """Which categories' scores may be shown. Viewers with equal rules may share a cached board."""

    #: Each breakdown that is shown, with the fewest items that a shown category has.
    smallest: tuple[tuple[str, int], ...]

    def allows(self, breakdown: str, items: int) -> bool:
        return items >= self._fewest.get(breakdown, math.inf)

    @cached_property
    def _fewest(self) -> dict[str, int]:
        return dict(self.smallest)


def slice_rule(viewer: Viewer, phase: Phase) -> SliceRule:
    breakdowns = phase.benchmark.breakdowns
    if phase.is_archived or phase.split.gold_is_public or is_organizer(viewer, phase.competition):
        return SliceRule(tuple((breakdown.name, 1) for breakdown in breakdowns))
    shown = [one for one in breakdowns if one.name in phase.shown_breakdowns and not one.reveals_gold]
    part = shown_part(phase)
    return SliceRule(tuple((one.name, _smallest_safe(*category_sizes(phase, part, one))) for one in shown))


def _smallest_safe(total: int, sizes: Sequence[int]) -> int:
    """A few withheld items' score would follow from the total and the rest, so one more category goes too."""
    large = [size for size in sizes if size >= SMALLEST_SHOWN_SLICE]
    if large and 0 < total - sum(large) < SMALLEST_SHOWN_SLICE:
        return min(large) + 1
    return SMALLEST_SHOWN_SLICE
