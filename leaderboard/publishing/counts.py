"""How many images and items each split has, in all and in each category."""

from collections import defaultdict
from collections.abc import Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass

from leaderboard.publishing.splits import written_items
from sciboard.accounts.models import Viewer
from sciboard.competitions.gold import current_gold, current_version, gold_key
from sciboard.competitions.inputs import without_gold
from sciboard.competitions.models import Split
from sciboard.competitions.rules import can_view_gold
from sciboard.web.caching import cached_by
from scoring import Benchmark, Breakdown, Item
from scoring.benchmarks.fields import text_of
from scoring.datasets import image_names
from scoring.drafting.records import FIGURE_FIELDS

_CACHED_SPLITS = 64
_SUBFIGURES_FIELD = "figs_numb"
_YES_OR_NO = {"true": "Yes", "false": "No"}


@dataclass(frozen=True)
class Count:
    items: int
    #: Those that the items name, whether or not they were uploaded.
    images: int


@dataclass(frozen=True)
class SplitCounts:
    name: str
    gold_version: int
    total: Count
    #: By each breakdown that its items state, then by category.
    categories: Mapping[str, Mapping[str, Count]]


@dataclass(frozen=True)
class Distribution:
    name: str
    label: str
    #: What is counted: `images` or `items`.
    unit: str
    #: Those that have these categories for this viewer.
    splits: list[str]
    #: Each category's count in each of those splits. Numbers are in their order, and words largest first.
    counts: dict[str, list[int]]

    @property
    def title(self) -> str:
        return f"{self.label}: {self.unit} in each split"


def counts_shown_to(viewer: Viewer, split: Split) -> SplitCounts:
    return _counts(split, can_view_gold(viewer, split))


def distributions(benchmark: Benchmark, splits: Sequence[SplitCounts]) -> Iterator[Distribution]:
    """What describes a figure counts images, so that a figure with seven questions counts once."""
    for breakdown in _breakdowns(benchmark):
        having = [split for split in splits if breakdown.name in split.categories]
        found = [split.categories[breakdown.name] for split in having]
        if not any(found):
            continue
        of_figures = breakdown.name in (benchmark.figure_type_field, *FIGURE_FIELDS)
        unit = "images" if of_figures and all(split.total.images for split in having) else "items"
        counts = {
            name: [getattr(one[name], unit) if name in one else 0 for one in found]
            for name in sorted(set[str]().union(*found))
        }
        labels = _YES_OR_NO if counts.keys() <= _YES_OR_NO.keys() else {}
        ordered = {labels.get(name, name): counts[name] for name in _in_order(counts)}
        yield Distribution(breakdown.name, breakdown.label, unit, [split.name for split in having], ordered)


def _in_order(counts: Mapping[str, Sequence[int]]) -> list[str]:
    if all(name.isdecimal() for name in counts):
        return sorted(counts, key=len)
    return sorted(counts, key=lambda name: -sum(counts[name]))


def _breakdowns(benchmark: Benchmark) -> list[Breakdown]:
    """The benchmark's own, and what else its inputs say of a figure."""
    found = {one.name: one for one in benchmark.breakdowns}
    further = (
        Breakdown(benchmark.figure_type_field, "Figure type"),
        Breakdown(_SUBFIGURES_FIELD, "Subfigures of a compound figure", _subfigures),
    )
    found |= {
        one.name: one for one in further if one.name in benchmark.input_fields and one.name not in found
    }
    return sorted(found.values(), key=lambda one: one.name != benchmark.figure_type_field)


def _subfigures(item: Item) -> list[str]:
    # A table with an empty cell has 2.0 for 2.
    number = text_of(item.fields.get(_SUBFIGURES_FIELD)).removesuffix(".0")
    is_compound = text_of(item.fields.get("compound")).lower() in {"true", "yes", "1"}
    return [number] if number and is_compound else []


def _key(split: Split, with_gold: bool) -> Hashable:
    version = current_version(split).number
    return gold_key(split), split.name, version, split.gold_is_public, split.gives_optional_inputs, with_gold


@cached_by(_key, _CACHED_SPLITS)
def _counts(split: Split, with_gold: bool) -> SplitCounts:
    benchmark, items = split.benchmark, written_items(current_gold(split).items)
    if not with_gold:
        items = [without_gold(split, item) for item in items]
    images = [image_names(benchmark, item) for item in items]
    categories = {}
    for breakdown in _breakdowns(benchmark):
        if with_gold or not breakdown.reveals_gold:
            members = defaultdict(list)
            for item, names in zip(items, images, strict=True):
                for category in breakdown.categories(item):
                    # A CSV file spells a truth value as `True`.
                    members[category.lower() if category.lower() in _YES_OR_NO else category].append(names)
            # Without a compound figure, a split still states its subfigures.
            if members or any(text_of(item.fields.get(breakdown.name)) for item in items):
                categories[breakdown.name] = {category: _count(one) for category, one in members.items()}
    return SplitCounts(split.name, current_version(split).number, _count(images), categories)


def _count(images_of_items: Sequence[Sequence[str]]) -> Count:
    return Count(len(images_of_items), len(set[str]().union(*images_of_items)))
