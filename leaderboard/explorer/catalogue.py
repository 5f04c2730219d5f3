"""An index of a split's items, for filters, search and statistics.

For a viewer who may not see the gold it is built from the declared inputs alone, in shuffled order, so that
it reveals nothing beyond those inputs.
"""

import json
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Any

import numpy as np

from leaderboard.explorer.statistics import distribution
from leaderboard.runs.answers import Positions
from sciboard.accounts.models import Viewer
from sciboard.competitions.gold import current_gold, current_version
from sciboard.competitions.inputs import without_gold
from sciboard.competitions.models import Split
from sciboard.competitions.parts import items_as_given_out
from sciboard.competitions.rules import can_view_gold
from scoring import Benchmark, Breakdown, Gold, Item
from scoring.datasets import image_names
from scoring.summary import categorize

# What makes an input field worth a filter, although the benchmark does not break its scores down by it.
_MOST_VALUES = 40
_LONGEST_VALUE = 24
_FEWEST_ITEMS_PER_VALUE = 10


@dataclass(frozen=True)
class Facet:
    name: str
    label: str
    #: By category: numbers in their order, and words largest first.
    groups: Mapping[str, Positions]


@dataclass(frozen=True)
class Catalogue:
    """Positions are those of the gold, and never reach a page."""

    #: In the order in which items are given out.
    positions: Positions
    facets: list[Facet]
    texts: list[str]
    #: The names of each item's images.
    images: list[Sequence[str]]
    mean_question_words: float

    @cached_property
    def image_count(self) -> int:
        return len(set().union(*self.images))

    @cached_property
    def distributions(self) -> list[tuple[Facet, list[Any]]]:
        return [(facet, distribution(facet.groups, self.images)) for facet in self.facets]

    def matching(self, words: str, categories: Mapping[str, str]) -> Positions:
        """The items with all these words, and in these categories, which are given by facet."""
        found = self.positions
        for facet in self.facets:
            if category := categories.get(facet.name):
                found = found[np.isin(found, facet.groups[category])]
        for word in set(words.casefold().split()):
            found = found[np.array([word in self.texts[position] for position in found], dtype=bool)]
        return found

    def categories_at(self, position: int) -> list[tuple[str, str]]:
        """Each facet's label, with the item's categories in it."""
        listed = (
            (facet.label, ", ".join(name for name, one in facet.groups.items() if position in one))
            for facet in self.facets
        )
        return [(label, names) for label, names in listed if names]


def catalogue_shown_to(viewer: Viewer, split: Split) -> Catalogue:
    depends_on = (
        current_version(split).items_file,
        split.gold_is_public,
        split.gives_optional_inputs,
        json.dumps([split.track.benchmark_name, split.track.benchmark_options]),
    )
    return _catalogue(split, can_view_gold(viewer, split), depends_on)


@lru_cache(maxsize=4)
def _catalogue(split: Split, with_gold: bool, _depends_on: object) -> Catalogue:
    benchmark, gold = split.benchmark, current_gold(split)
    inputs = Gold(tuple(without_gold(split, item) for item in gold.items))
    known = gold if with_gold else inputs
    declared = [one for one in benchmark.breakdowns if with_gold or not one.reveals_gold]
    facets = [
        Facet(one.name, one.label, {name: np.array(found[name]) for name in _in_order(found)})
        for one in (*declared, *_plain_fields(benchmark, inputs.items))
        if (found := categorize(one, known, range(len(known.items))))
    ]
    position_of = {item_id: position for position, item_id in enumerate(gold.ids)}
    words = [len(benchmark.view(item.fields).question.split()) for item in inputs.items]
    return Catalogue(
        positions=np.array([position_of[item.id] for item in items_as_given_out(split)]),
        facets=facets,
        texts=[_searched_text(benchmark, item) for item in known.items],
        images=[image_names(benchmark, item) for item in inputs.items],
        mean_question_words=float(np.mean(words)),
    )


def _plain_fields(benchmark: Benchmark, inputs: Sequence[Item]) -> Iterator[Breakdown]:
    """Inputs with a few short values, such as the number of sub-figures."""
    taken = {*benchmark.image_fields, *(breakdown.name for breakdown in benchmark.breakdowns)}
    most = min(_MOST_VALUES, len(inputs) // _FEWEST_ITEMS_PER_VALUE)
    for name in benchmark.input_fields:
        values = [value for item in inputs if (value := item.fields.get(name)) not in (None, "")]
        is_plain = all(
            isinstance(one, str | int | float) and len(str(one)) <= _LONGEST_VALUE for one in values
        )
        if name not in taken and is_plain and 1 < len(set(values)) <= most:
            yield Breakdown(name, benchmark.field_labels.get(name) or name.replace("_", " ").capitalize())


def _in_order(categories: Mapping[str, Sequence[int]]) -> list[str]:
    if all(name.isdecimal() for name in categories):
        return sorted(categories, key=lambda name: (len(name), name))
    return sorted(categories, key=lambda name: -len(categories[name]))


def _searched_text(benchmark: Benchmark, item: Item) -> str:
    view = benchmark.view(item.fields)
    options = (text for _, text in view.options)
    return " ".join((item.id, view.question, view.caption, view.credit, *options, *item.answers)).casefold()
