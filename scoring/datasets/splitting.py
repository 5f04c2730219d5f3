"""Splitting gold into parts, such as train, validation and test."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from decimal import Decimal

import numpy as np

from scoring.benchmark import Benchmark, Breakdown
from scoring.benchmarks.fields import text_of
from scoring.data import Gold, Item, sorted_ids
from scoring.datasets.balancing import WHOLE, assign_groups, lot
from scoring.datasets.image_paths import path_parts
from scoring.datasets.images import image_names
from scoring.errors import Problem, Refusal
from scoring.reading.findings import quote

PAPER_FIELD = "paper_id"
MAX_PARTS = 20
#: A type with this share of the items is common.
COMMON_PERCENT = 5
_BALANCED_TRAITS = 60
_NAME = re.compile(r"[A-Za-z0-9][A-Za-z0-9_-]{0,49}")
_PERCENT = re.compile(r"[0-9]{1,3}(\.[0-9]{1,3})?|\.[0-9]{1,3}")


@dataclass(frozen=True)
class Part:
    name: str
    asked_percent: Decimal
    gold: Gold
    #: Its items of each type.
    types: Counter[str]

    def percent_of_type(self, name: str) -> float:
        return 100 * self.types[name] / len(self.gold.items)


@dataclass(frozen=True)
class Division:
    parts: tuple[Part, ...]
    #: What the types are, such as "Figure type".
    type_label: str
    #: The size of each set of items that had to stay together.
    group_sizes: tuple[int, ...]

    @property
    def item_count(self) -> int:
        return sum(self.group_sizes)

    @property
    def common_types(self) -> dict[str, float]:
        """Each with its percentage of all items, the most frequent first."""
        counts = sum((part.types for part in self.parts), Counter[str]())
        percents = {name: 100 * counts[name] / self.item_count for name in _by_frequency(counts)}
        return {name: percent for name, percent in percents.items() if percent >= COMMON_PERCENT}

    def percent_of(self, part: Part) -> float:
        return 100 * len(part.gold.items) / self.item_count

    @property
    def warnings(self) -> list[str]:
        """Where a size or the share of a common type is off by more than a point, and why."""
        misses = [miss for part in self.parts for miss in self._misses(part)]
        reason = (
            f"No closer split was found: the {self.item_count:,} items form {len(self.group_sizes):,} "
            f"groups that stay whole, of up to {max(self.group_sizes):,} each. "
            "A part needs about 100 groups of like size to come within a point."
        )
        return [*misses, reason] if misses else []

    def _misses(self, part: Part) -> Iterator[str]:
        if _is_off(size := self.percent_of(part), float(part.asked_percent)):
            yield f"The part {part.name} has {size:.1f}% of the items, and not {part.asked_percent}%."
        if off := [
            f"{quote(name)} has {part.percent_of_type(name):.1f}% against {overall:.1f}% overall"
            for name, overall in self.common_types.items()
            if _is_off(part.percent_of_type(name), overall)
        ]:
            yield f"In the part {part.name}, {'; '.join(off)}."


def read_parts(text: str) -> dict[str, Decimal]:
    """From `train=70,validation=10,test=20`."""
    entries = [entry.partition("=") for entry in text.split(",") if entry.strip()]
    return checked_parts((name, percent) for name, _, percent in entries)


def checked_parts(entries: Iterable[tuple[str, str]]) -> dict[str, Decimal]:
    """The percentage of each part, by its name."""
    parts: dict[str, Decimal] = {}
    for name, percent in ((name.strip(), text.strip().removesuffix("%")) for name, text in entries):
        if not _NAME.fullmatch(name):
            fix = "Use up to 50 letters, digits, hyphens and underscores, starting with a letter or digit."
            raise Refusal(Problem(f"{quote(name)} cannot name a part.", fix))
        # Many file systems ignore case.
        if name.lower() in map(str.lower, parts):
            raise Refusal(Problem(f"The part {name} is named twice.", "Give each a name of its own."))
        if not _PERCENT.fullmatch(percent):
            what = f"The part {name} needs a percentage" + (
                f", and not {quote(percent)}." if percent else "."
            )
            raise Refusal(Problem(what, "Give a number above 0, such as 20 or 12.5."))
        if not Decimal(percent):
            raise Refusal(Problem(f"The part {name} would be empty.", "Give it more than 0%, or drop it."))
        parts[name] = Decimal(percent)
    if not 1 <= len(parts) <= MAX_PARTS:
        raise Refusal(
            Problem(f"There are {len(parts):,} parts.", f"Name at least one, and up to {MAX_PARTS}.")
        )
    if (total := sum(parts.values())) != 100:
        raise Refusal(Problem(f"The parts add up to {total}%.", "Give percentages that add up to 100."))
    return parts


def split_gold(
    benchmark: Benchmark,
    gold: Gold,
    percents: Mapping[str, Decimal],
    *,
    seed: int,
    whole_papers: bool = False,
) -> Division:
    """The order of the gold's rows has no effect on the parts, nor on the order within them."""
    groups = _groups(benchmark, gold, whole_papers)
    if len(groups) < len(percents):
        what = (
            f"A part would be empty: there are {len(percents)} parts, and the items form "
            f"only {len(groups)} group{'s' * (len(groups) != 1)} that must stay whole."
        )
        raise Refusal(Problem(what, "Ask for fewer parts, or add items."))
    groups.sort(key=lambda group: lot(seed, "group", min(item.id for item in group)))
    breakdown = _type_breakdown(benchmark, gold)
    types = {item.id: breakdown.categories(item) for item in gold.items}
    traits = [[_traits(types[one.id], one.fields.get(breakdown.name)) for one in group] for group in groups]
    places = _places(traits, percents.values(), seed)
    parts = []
    for place, (name, percent) in enumerate(percents.items()):
        items = [item for group, at in zip(groups, places, strict=True) if at == place for item in group]
        _check_part(benchmark, name, items)
        counts = Counter(one for item in items for one in types[item.id])
        parts.append(Part(name, percent, Gold(_shuffled(benchmark, items, seed)), counts))
    return Division(tuple(parts), breakdown.label, tuple(map(len, groups)))


def _groups(benchmark: Benchmark, gold: Gold, whole_papers: bool) -> list[list[Item]]:
    """Items that are linked, however indirectly, by a unit, an image or a paper."""
    # Slow to import, and the web process needs only the checks above.
    from scipy.cluster.hierarchy import DisjointSet

    papers = [text_of(item.fields.get(PAPER_FIELD)) if whole_papers else "" for item in gold.items]
    if whole_papers and not any(papers):
        what = f"Papers cannot be kept whole, as no item has a {PAPER_FIELD}."
        raise Refusal(Problem(what, "If the gold names that field otherwise, map its name to this one."))
    linked = DisjointSet(range(len(gold.items)))
    first_with: dict[tuple[str, object], int] = {}
    for at, (item, unit, paper) in enumerate(zip(gold.items, benchmark.units(gold), papers, strict=True)):
        images = [("image", path_parts(name) or name) for name in image_names(benchmark, item)]
        for link in [("unit", unit), *images, *([("paper", paper)] if paper else [])]:
            linked.merge(at, first_with.setdefault(link, at))
    groups = defaultdict(list)
    for at, item in enumerate(gold.items):
        groups[linked[at]].append(item)
    return list(groups.values())


def _type_breakdown(benchmark: Benchmark, gold: Gold) -> Breakdown:
    """The figure type. Where the gold has none, the first breakdown that it has."""
    field = benchmark.figure_type_field
    declared = [one for one in benchmark.breakdowns if one.name == field]
    candidates = [*declared, Breakdown(field, "Figure type"), *benchmark.breakdowns]
    return next((one for one in candidates if any(map(one.categories, gold.items))), candidates[0])


def _places(groups: Sequence[Sequence[list[str]]], percents: Iterable[Decimal], seed: int) -> list[int]:
    """`groups` has the traits of each item."""
    tallies = [Counter(trait for of_item in group for trait in of_item) for group in groups]
    totals: Counter[str] = Counter()
    for tally in tallies:
        totals.update(tally)
    traits = _by_frequency(totals)[:_BALANCED_TRAITS]
    rows = [
        [len(group), *map(tally.__getitem__, traits)] for group, tally in zip(groups, tallies, strict=True)
    ]
    is_common = [100 * totals[trait] >= COMMON_PERCENT * sum(map(len, groups)) for trait in traits]
    shares = [int(percent * WHOLE / 100) for percent in percents]
    return assign_groups(np.array(rows, dtype=np.int64), shares, is_common, seed)


def _traits(types: Sequence[str], spelling: object) -> list[str]:
    """Readers count types in three ways: each of a figure's, their combination, or the field's own text."""
    return [*(f"has {name}" for name in types), f"is {types}", f"reads {spelling}"]


def _check_part(benchmark: Benchmark, name: str, items: Sequence[Item]) -> None:
    """What holds for the whole gold can fail for a part, which could then not be read again."""
    is_blank = not any(item.answers[0] for item in items)
    for problem in [Problem("Every gold answer is empty.")] if is_blank else benchmark.check_gold(items):
        what = f"The part {name} would not be valid gold. {problem.what}"
        raise Refusal(Problem(what, "Make it larger, or try another seed."))


def _shuffled(benchmark: Benchmark, items: Sequence[Item], seed: int) -> tuple[Item, ...]:
    if benchmark.reads_lines:
        # The lines of predictions follow the sorted ids.
        by_id = {item.id: item for item in items}
        return tuple(by_id[item_id] for item_id in sorted_ids(by_id))
    return tuple(sorted(items, key=lambda item: lot(seed, "order", item.id)))


def _by_frequency(counts: Mapping[str, int]) -> list[str]:
    return sorted(counts, key=lambda name: (-counts[name], name))


def _is_off(percent: float, wanted: float) -> bool:
    return round(abs(percent - wanted), 9) > 1
