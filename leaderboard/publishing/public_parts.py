"""What of a track anybody may have: the items of released splits, with their answers where gold is public."""

from collections.abc import Sequence
from dataclasses import dataclass

from leaderboard.publishing.splits import (
    found_in,
    has_inputs,
    is_source,
    named_splits,
    with_items,
    written_items,
)
from sciboard.competitions.models import Competition, Split, Track
from sciboard.competitions.overlap import shared_items
from sciboard.competitions.parts import items_as_given_out
from sciboard.competitions.rules import is_released
from sciboard.errors import Declined
from scoring import Item


@dataclass(frozen=True)
class PublicPart:
    split: Split
    #: Whole, also where the gold is hidden. In the order in which they are given out.
    items: list[Item]
    #: How many are left out, because a split with hidden gold has them too.
    withheld: int
    #: Those splits.
    withheld_for: list[Split]

    @property
    def warning(self) -> str:
        if not self.withheld:
            return ""
        return (
            f"Items of {self.split} that are left out: {self.withheld:,}. "
            f"They are also in {', '.join(map(str, self.withheld_for))}, whose gold is hidden."
        )


def exported_splits(track: Track, names: Sequence[str] = ()) -> list[Split]:
    """Those named, or else all that are released, except the source of a splitting."""
    splits = with_items(track.splits.all())
    advice = "Release a split’s gold, or open a phase on it."
    if not names:
        if found := [one for one in splits if is_released(one) and not is_source(one, splits)]:
            return found
        raise Declined(f"No part of the track {track} is public yet. {advice}")
    chosen = named_splits(splits, names)
    if kept_back := [split for split in chosen if not is_released(split)]:
        raise Declined(f"The split {kept_back[0]} is not public yet. {advice}")
    return chosen


def public_parts(track: Track, names: Sequence[str] = ()) -> list[PublicPart]:
    hidden = _hidden_splits(track.competition)
    return [_public_part(split, hidden) for split in exported_splits(track, names)]


def _public_part(split: Split, hidden: Sequence[Split]) -> PublicPart:
    # Splitting has checked that a public part exposes nothing of a phase on its source.
    others = [one for one in hidden if split.gold_is_public and one.pk != split.split_from_id]
    shared = {other: _shared(split, other) for other in others}
    withheld = set[str]().union(*shared.values())
    written = written_items(items_as_given_out(split))
    items = [item for item in written if item.id not in withheld]
    return PublicPart(split, items, len(written) - len(items), [one for one, ids in shared.items() if ids])


def _shared(split: Split, other: Split) -> set[str]:
    """Gold that is only ids and answers has nothing else to be compared by."""
    if has_inputs(split) and has_inputs(other):
        return found_in(split, [other])
    return set(shared_items(split, other))


def _hidden_splits(competition: Competition) -> list[Split]:
    """Of all tracks. The source of a splitting hides nothing of its own, unless teams are scored on it."""
    splits = with_items(Split.objects.filter(track__competition=competition))
    return [
        split
        for split in splits
        if not split.gold_is_public
        and (split.phases.all() or not is_source(split, [one for one in splits if one.track == split.track]))
    ]
