"""An index of a split's items, for filters, search and statistics.

For a viewer who may not see the gold it is built from the declared inputs alone, in shuffled order, so that
it reveals nothing beyond those inputs.
"""

from collections.abc import Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from sciboard.accounts.models import Viewer
from sciboard.competitions.gold import CACHED_VERSIONS, current_gold, gold_key
from sciboard.competitions.inputs import without_gold
from sciboard.competitions.models import Split
from sciboard.competitions.parts import Positions, positions_as_given_out
from sciboard.competitions.rules import can_view_gold
from sciboard.competitions.searching import with_words
from sciboard.web.caching import cached_by
from sciboard.web.folding import folded
from scoring import Benchmark, Breakdown, Gold, Item, ItemView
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
    #: The names of each item's images, uploaded or not.
    images: list[Sequence[str]]
    mean_question_words: float

    def matching(self, words: str, categories: Mapping[str, str]) -> Positions:
        """The items with all these words, and in these categories, which are given by facet."""
        found = self.positions
        for facet in self.facets:
            if category := categories.get(facet.name):
                found = found[np.isin(found, facet.groups[category])]
        return np.array(with_words(words, self.texts, found.tolist()), dtype=np.intp)

    def categories_at(self, position: int) -> list[tuple[str, str]]:
        """Each facet's label, with the item's categories in it."""
        listed = (
            (facet.label, ", ".join(name for name, one in facet.groups.items() if position in one))
            for facet in self.facets
        )
        return [(label, names) for label, names in listed if names]


def catalogue_shown_to(viewer: Viewer, split: Split) -> Catalogue:
    return _catalogue(split, can_view_gold(viewer, split))


def catalogue_key(split: Split, with_gold: bool) -> Hashable:
    return gold_key(split), split.seed, split.gold_is_public, split.gives_optional_inputs, with_gold


@cached_by(catalogue_key, CACHED_VERSIONS)
def _catalogue(split: Split, with_gold: bool) -> Catalogue:
    benchmark, known = split.benchmark, current_gold(split)
    if not with_gold:
        known = Gold(tuple(without_gold(split, item) for item in known.items))
    declared = [one for one in benchmark.breakdowns if with_gold or not one.reveals_gold]
    facets = [
        Facet(one.name, one.label, {name: np.array(found[name]) for name in _in_order(found)})
        for one in (*declared, *_plain_fields(benchmark, known.items))
        if (found := categorize(one, known, range(len(known.items))))
    ]
    texts, words = [], 0
    for item in known.items:
        view = benchmark.view(item.fields)
        texts.append(_searched_text(item, view))
        words += len(view.question.split())
    return Catalogue(
        positions=positions_as_given_out(split),
        facets=facets,
        texts=texts,
        images=[tuple(image_names(benchmark, item)) for item in known.items],
        mean_question_words=words / len(texts),
    )


def _plain_fields(benchmark: Benchmark, inputs: Sequence[Item]) -> Iterator[Breakdown]:
    """Inputs with a few short values, such as the number of sub-figures."""
    taken = {*benchmark.image_fields, *(breakdown.name for breakdown in benchmark.breakdowns)}
    most = min(_MOST_VALUES, len(inputs) // _FEWEST_ITEMS_PER_VALUE)
    for name in benchmark.input_fields:
        if name in taken:
            continue
        values = [value for item in inputs if (value := item.fields.get(name)) not in (None, "")]
        is_plain = all(
            isinstance(one, str | int | float) and len(str(one)) <= _LONGEST_VALUE for one in values
        )
        if is_plain and 1 < len(set(values)) <= most:
            yield Breakdown(name, benchmark.field_labels.get(name) or name.replace("_", " ").capitalize())


def _in_order(categories: Mapping[str, Sequence[int]]) -> list[str]:
    if all(name.isdecimal() for name in categories):
        return sorted(categories, key=lambda name: (len(name), name))
    return sorted(categories, key=lambda name: -len(categories[name]))


def _searched_text(item: Item, view: ItemView) -> str:
    options = (text for _, text in view.options)
    return folded(" ".join((item.id, view.question, view.caption, view.credit, *options, *item.answers)))
