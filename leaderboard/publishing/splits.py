"""Which splits make up a track's data set, and which of their items are the same.

Unlike `competitions.overlap`, this compares inputs alone, so that no result depends on a hidden answer.
"""

from collections.abc import Hashable, Iterable, Sequence
from operator import attrgetter

from django.db.models import Count, QuerySet

from sciboard.competitions.gold import current_gold, gold_key
from sciboard.competitions.models import Split
from sciboard.config.checksums import FILE_NAME
from sciboard.errors import Declined
from sciboard.web.caching import cached_by
from scoring import Benchmark, Item
from scoring.datasets import image_names
from scoring.drafting.records import is_placeholder

_CACHED_ITEMS = 300_000


def with_items(splits: QuerySet[Split]) -> list[Split]:
    """With all that the functions below read, so that comparing them again costs no query."""
    found = splits.exclude(gold=None).select_related(
        "gold", "release", "track__competition__terms_requirement"
    )
    counted = found.annotate(image_count=Count("images")).order_by("pk")
    return list(counted.prefetch_related("phases", "track__competition__organizers"))


def written_items(items: Iterable[Item]) -> list[Item]:
    """Without the placeholders for questions that nobody has written."""
    return [item for item in items if not is_placeholder(item)]


def named_splits(splits: Sequence[Split], names: Sequence[str]) -> list[Split]:
    """In the order of `splits`."""
    known = [split.name for split in splits]
    if unknown := [name for name in names if name not in known]:
        raise Declined(
            f"There is no split “{unknown[0]}” to choose. There are: {', '.join(known) or 'none'}."
        )
    return [split for split in splits if split.name in names]


def distinct_splits(splits: Sequence[Split]) -> list[Split]:
    """Without those whose items are all in the rest. The source of a splitting goes, and its parts stay."""
    kept = [split for split in splits if not is_source(split, splits)]
    for split in sorted(kept, key=lambda one: (_size(one), -one.pk)):
        others = [one for one in kept if one != split]
        if others and len(found_in(split, others)) == _size(split):
            kept.remove(split)
    return kept


def is_source(split: Split, splits: Sequence[Split]) -> bool:
    """Whether it was split here, or smaller splits hold all its items. An id also finds a corrected item."""
    if any(one.split_from_id == split.pk for one in splits):
        return True
    parts = [one for one in splits if _size(one) < _size(split)]
    ids = set[str]().union(*map(_fingerprints, parts))
    return bool(parts) and _fingerprints(split).keys() <= ids | found_in(split, parts)


def found_in(split: Split, others: Iterable[Split]) -> set[str]:
    """The ids, in `split`, of the items that any of the others has too."""
    known = {mark for other in others for marks in _fingerprints(other).values() for mark in marks}
    return {item_id for item_id, marks in _fingerprints(split).items() if not known.isdisjoint(marks)}


def has_inputs(split: Split) -> bool:
    return any(_fingerprints(split).values())


def _size(split: Split) -> int:
    return len(_fingerprints(split))


def contents_key(split: Split) -> Hashable:
    """An image is only ever added."""
    return gold_key(split), *attrgetter("pk", "image_count")(split)


@cached_by(contents_key, _CACHED_ITEMS, lambda found: len(found) + 10)
def _fingerprints(split: Split) -> dict[str, tuple[int, ...]]:
    checksums = {
        name: stored["checksum"]
        for name, file in split.images.values_list("name", "file")
        if (stored := FILE_NAME.fullmatch(file)) and stored["checksum"]
    }
    items = written_items(current_gold(split).items)
    return {item.id: _marks(split.benchmark, item, checksums) for item in items}


def _marks(benchmark: Benchmark, item: Item, checksums: dict[str, str]) -> tuple[int, ...]:
    """Items are the same if they ask the same of the same images, known by their names or their content."""
    inputs = {name: item.fields[name] for name in benchmark.input_fields if name in item.fields}
    view, names = benchmark.view(inputs), image_names(benchmark, item)
    asked = view.question, view.context, view.options
    if not names and not any(asked):
        return ()
    spellings = [names, [checksums.get(name, name) for name in names]]
    return tuple({hash((asked, *images)) for images in spellings})
