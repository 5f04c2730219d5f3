"""Storing and loading gold versions."""

import hashlib
import json
from functools import lru_cache

from django.db.models import Max

from sciboard.competitions.models import GoldVersion, Split
from sciboard.config.storage import NewFiles, load_json
from sciboard.errors import Declined
from scoring import Gold, Item

_FORMAT = 1


def stored_gold(gold: Gold, files: NewFiles, *, note: str = "") -> GoldVersion:
    """A version that is not saved yet, and whose file is. It takes seconds for a large split."""
    items = [[item.id, item.answers, item.fields] for item in gold.items]
    return GoldVersion(
        items_file=files.save_json("gold", {"format": _FORMAT, "items": items}),
        item_count=len(items),
        sha256=hashlib.sha256(json.dumps(items, sort_keys=True).encode()).hexdigest(),
        note=note,
        warnings=list(gold.warnings),
    )


def add_gold_version(*, split: Split, version: GoldVersion) -> GoldVersion:
    """Make it the split's next. It counts once the split points to it."""
    version.split = split
    version.number = (split.gold_versions.aggregate(latest=Max("number"))["latest"] or 0) + 1
    version.save()
    return version


def load_gold(version: GoldVersion) -> Gold:
    return _load(version.items_file)


def current_version(split: Split) -> GoldVersion:
    if split.gold is None:
        raise Declined(f"The split {split} has no items here: its results are reported from a source.")
    return split.gold


def current_gold(split: Split) -> Gold:
    return load_gold(current_version(split))


def draft_gold(split: Split) -> Gold:
    """What an organizer's next edit starts from: the pending correction, if there is one."""
    return load_gold(split.pending_gold) if split.pending_gold else current_gold(split)


# Few, because a large split takes tens of megabytes in every web process.
@lru_cache(maxsize=4)
def _load(items_file: str) -> Gold:
    stored = load_json(items_file)["items"]
    return Gold(tuple(Item(item_id, tuple(answers), fields) for item_id, answers, fields in stored))
