"""Which training examples go with a SciVQA question."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from itertools import chain
from random import Random
from typing import NamedTuple

from scoring.benchmarks.fields import list_of, text_of
from scoring.data import Item
from scoring.prompts.general import Fields

UNANSWERABLE = "unanswerable"

_EXAMPLES = 5
_UNANSWERABLE_EXAMPLES = 2


class Traits(NamedTuple):
    question_type: str
    figure_type: str
    has_options: bool

    @classmethod
    def of(cls, fields: Fields) -> "Traits":
        return cls(
            text_of(fields.get("qa_pair_type")).lower(),
            ",".join(list_of(fields.get("figure_type"))).lower(),
            bool(fields.get("answer_options")),
        )


Test = Callable[[Traits], bool]


class ExamplePool:
    def __init__(self, examples: Sequence[Item]) -> None:
        self._groups: dict[Traits, list[Item]] = defaultdict(list)
        for item in examples:
            self._groups[Traits.of(item.fields)].append(item)

    def choose(self, fields: Fields, draw: Random) -> list[Item]:
        asked = Traits.of(fields)

        def same_type(traits: Traits) -> bool:
            return traits.question_type == asked.question_type

        if asked.question_type == UNANSWERABLE:
            # Five unanswerable examples would reveal the answer, and so would a fixed order.
            chosen = self._same_figure_first(asked, same_type, _UNANSWERABLE_EXAMPLES, draw)
            chosen += self._sample(lambda one: not same_type(one), _EXAMPLES - _UNANSWERABLE_EXAMPLES, draw)
            return draw.sample(chosen, len(chosen))
        if asked.question_type and any(map(same_type, self._groups)):
            return self._same_figure_first(asked, same_type, _EXAMPLES, draw)
        return self._same_figure_first(
            asked, lambda one: one.has_options == asked.has_options, _EXAMPLES, draw
        )

    def _same_figure_first(self, asked: Traits, fits: Test, count: int, draw: Random) -> list[Item]:
        figure = asked.figure_type
        same = self._sample(lambda one: fits(one) and one.figure_type == figure, count, draw)
        return same + self._sample(
            lambda one: fits(one) and one.figure_type != figure, count - len(same), draw
        )

    def _sample(self, fits: Test, count: int, draw: Random) -> list[Item]:
        items = list(chain.from_iterable(group for traits, group in self._groups.items() if fits(traits)))
        return draw.sample(items, min(count, len(items)))
