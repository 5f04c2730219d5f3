"""Whether the order of rows, ids or image names reveals the answers."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import groupby
from operator import itemgetter
from textwrap import shorten

from scoring.benchmark import Benchmark
from scoring.data import Gold
from scoring.datasets.images import image_names

#: A pattern is reported when it has this many items, its answer's share among them is this much above
#: the share elsewhere, and chance is no explanation (a chi-squared of 30 is p < 1e-7).
_MIN_ITEMS = 10
_MIN_LEAD = 0.5
_MIN_CHI_SQUARED = 30

_PERIODS = range(2, 13)
_STRETCHES = (2, 4, 10)

#: Something that a team can see of each item, and the words for it, where {} is its value.
_Cue = tuple[Sequence[int | str], str]


def inspect_gold(benchmark: Benchmark, gold: Gold) -> list[str]:
    """Warnings for the organizer, at most one for each kind of order. They quote gold."""
    answers = [" / ".join(item.answers) for item in gold.items]
    units = benchmark.units(gold)
    images = [image_names(benchmark, item) for item in gold.items]
    id_cues = _order_cues(_ranks(gold.ids), units)
    orders = (
        ("File order", _order_cues(range(len(answers)), units), "Shuffle the rows"),
        ("The order of ids", id_cues, "Give the items random ids"),
        ("The order of image names", _image_cues(images, units), "Give the images random names"),
    )
    return [
        f"{order} predicts the answer: {pattern}. {remedy} if this gold is to stay hidden."
        for order, cues, remedy in orders
        if (pattern := _strongest_pattern(cues, answers))
    ]


def _ranks(names: Sequence[str]) -> list[int]:
    """Each name's place among the distinct names, with 9 before 10."""
    ordered = sorted(set(names), key=lambda name: (re.sub(r"\d+", lambda run: run[0].zfill(20), name), name))
    places = {name: place for place, name in enumerate(ordered)}
    return [places[name] for name in names]


def _order_cues(ranks: Sequence[int], units: Sequence[str]) -> Iterator[_Cue]:
    yield _places_within(ranks, units), "at place {} in their group (such as a pair or a figure)"
    for period in _PERIODS:
        yield [rank % period + 1 for rank in ranks], f"at place {{}} of every {period}"
    length = max(ranks, default=0) + 1
    for count in _STRETCHES:
        yield [rank * count // length + 1 for rank in ranks], f"in part {{}} of {count} equal parts"


def _places_within(ranks: Sequence[int], units: Sequence[str]) -> list[int]:
    keys = list(zip(units, ranks, strict=True))
    groups = groupby(sorted(set(keys)), itemgetter(0))
    places = {key: place for _, group in groups for place, key in enumerate(group, start=1)}
    return [places[key] for key in keys]


def _image_cues(images: Sequence[Sequence[str]], units: Sequence[str]) -> Iterator[_Cue]:
    lowest = [_ranks(names).index(0) + 1 if len(names) > 1 else 1 for names in images]
    yield lowest, "whose image number {} has the lowest name"
    yield from _order_cues(_ranks([names[0] if names else "" for names in images]), units)


def _strongest_pattern(cues: Iterator[_Cue], answers: Sequence[str]) -> str:
    totals = Counter(answers)
    strongest, pattern = float(_MIN_CHI_SQUARED), ""
    for values, words in cues:
        sizes = Counter(values)
        for (value, answer), hits in Counter(zip(values, answers, strict=True)).items():
            if not answer or hits < _MIN_ITEMS:
                continue
            inside, outside = sizes[value], len(answers) - sizes[value]
            others = totals[answer] - hits
            strength = _strength(hits, inside, others, outside)
            if strength > strongest:
                strongest = strength
                pattern = (
                    f"{hits:,} of the {inside:,} items {words.format(value)} have the answer "
                    f"“{shorten(answer, 80)}”, against {others:,} of the other {outside:,}"
                )
    return pattern


def _strength(hits: int, inside: int, other_hits: int, outside: int) -> float:
    """The chi-squared statistic of two shares, or 0 where the first does not lead by enough."""
    if not outside or (lead := hits / inside - other_hits / outside) < _MIN_LEAD:
        return 0
    share = (hits + other_hits) / (inside + outside)
    # Rounded, so that of two wordings of one pattern the first is kept.
    return round(lead**2 / (share * (1 - share) * (1 / inside + 1 / outside)), 6)
