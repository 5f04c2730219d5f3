"""Whether two splits hold some of the same items."""

import json
from collections.abc import Sequence

from sciboard.competitions.gold import current_gold, gold_key
from sciboard.competitions.models import Split
from sciboard.web.caching import cached_by
from scoring import Gold, Item
from scoring.datasets.drafted import status_of

#: Unrelated splits that both count their ids from 0 agree on far fewer answers than this.
_AGREEMENT = 0.9
_CACHED_IDS = 500_000


def shared_items(one: Split, other: Split) -> Sequence[str]:
    """The ids, in `one`, of the items that both have.

    Ids alone prove nothing, as many files number their rows. So items are compared by inputs and answers.
    """
    if one.gold is None or other.gold is None:
        return []
    return current_gold(one).ids if one.pk == other.pk else _shared_by_two(one, other)


@cached_by(lambda one, other: (gold_key(one), gold_key(other)), _CACHED_IDS, lambda ids: len(ids) + 10)
def _shared_by_two(one: Split, other: Split) -> list[str]:
    ours, theirs = current_gold(one), current_gold(other)
    names = sorted(_inputs_present(one, ours) & _inputs_present(other, theirs))
    if not names:
        return _same_by_id(ours, theirs)
    known = {_content(item, names) for item in theirs.items}
    # A drafted item keeps its random id in a part, but not always its image's name.
    drafted = {item.id for item in theirs.items if status_of(other.benchmark, item)}
    return [
        item.id
        for item in ours.items
        if (item.id in drafted and status_of(one.benchmark, item)) or _content(item, names) in known
    ]


def _inputs_present(split: Split, gold: Gold) -> set[str]:
    return {name for name in split.benchmark.input_fields if any(i.fields.get(name) for i in gold.items)}


def _content(item: Item, names: Sequence[str]) -> str:
    return json.dumps([item.answers, *(item.fields.get(name) for name in names)], sort_keys=True)


def _same_by_id(ours: Gold, theirs: Gold) -> list[str]:
    answers = {item.id: item.answers for item in theirs.items}
    common = [item for item in ours.items if item.id in answers]
    agreeing = [item.id for item in common if item.answers == answers[item.id]]
    return agreeing if len(agreeing) >= _AGREEMENT * len(common) else []
