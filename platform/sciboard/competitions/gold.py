"""Storing and loading gold versions."""

import hashlib
import json
from collections.abc import Hashable, Mapping
from dataclasses import dataclass
from functools import cached_property

from django.db.models import Max

from sciboard.competitions.models import GoldVersion, Split
from sciboard.config.storage import NewFiles, load_json
from sciboard.errors import Declined
from sciboard.web.caching import cached_by
from scoring import Gold, Item

_FORMAT = 1
#: Few, because a large split takes tens of megabytes or more in every process.
CACHED_VERSIONS = 4


@dataclass(frozen=True)
class _Loaded:
    gold: Gold

    @cached_property
    def by_id(self) -> Mapping[str, Item]:
        return dict(zip(self.gold.ids, self.gold.items, strict=True))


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


def with_same_items(source: GoldVersion, *, note: str) -> GoldVersion:
    """An unsaved version that shares its file, and so all that is cached of its items."""
    # A pending version's preparation is dropped with it.
    is_published = Split.objects.filter(gold=source).exists()
    return GoldVersion(
        items_file=source.items_file,
        item_count=source.item_count,
        sha256=source.sha256,
        note=note,
        warnings=source.warnings,
        prepared_for=source.prepared_for if is_published else "",
    )


def add_gold_version(*, split: Split, version: GoldVersion) -> GoldVersion:
    """Make it the split's next. It counts once the split points to it."""
    version.split = split
    version.number = (split.gold_versions.aggregate(latest=Max("number"))["latest"] or 0) + 1
    version.save()
    return version


def load_gold(version: GoldVersion) -> Gold:
    return _load(version.items_file).gold


def items_by_id(version: GoldVersion) -> Mapping[str, Item]:
    return _load(version.items_file).by_id


def current_version(split: Split) -> GoldVersion:
    if split.gold is None:
        raise Declined(f"The split {split} has no items here: its results are reported from a source.")
    return split.gold


def current_gold(split: Split) -> Gold:
    return load_gold(current_version(split))


def gold_key(split: Split) -> Hashable:
    """For caches: it changes with the split's current items, and with the benchmark that reads them."""
    track = split.track
    return current_version(split).items_file, track.benchmark_name, json.dumps(track.benchmark_options)


def first_version_of_items(split: Split) -> int | None:
    """The id of the version that brought the current items. Other verdicts leave it the same."""
    current = GoldVersion.objects.filter(pk=split.gold_id or 0).values("items_file")
    return split.gold_versions.filter(items_file__in=current).values_list("pk", flat=True).first()


def draft_version(split: Split) -> GoldVersion:
    """What an organizer's next edit starts from: the pending correction, if there is one."""
    return split.pending_gold or current_version(split)


def gold_state(split: Split) -> str:
    """For forms: it changes whenever a correction is started, edited, published or discarded."""
    return f"{split.gold_id}-{split.pending_gold_id or 0}"


def draft_gold(split: Split) -> Gold:
    return load_gold(draft_version(split))


@cached_by(lambda items_file: items_file, CACHED_VERSIONS)
def _load(items_file: str) -> _Loaded:
    stored = load_json(items_file)["items"]
    return _Loaded(Gold(tuple(Item(item_id, tuple(answers), fields) for item_id, answers, fields in stored)))
