"""Gold and predictions, as they are once read."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any


def sorted_ids(ids: Iterable[str]) -> list[str]:
    """With 9 before 10. Teams see ids only in this order, since that of the gold can tell its answers."""
    return sorted(sorted(set(ids)), key=len)


@dataclass(frozen=True, slots=True)
class Item:
    id: str
    #: The accepted answers. Empty where only a split's public inputs were read.
    answers: tuple[str, ...]
    #: The rest of the record, as plain JSON values: everything but the id and the answer.
    fields: Mapping[str, Any]


@dataclass(frozen=True)
class Gold:
    items: tuple[Item, ...]
    #: For the organizer only: empty answers, repeated ids and the like.
    warnings: tuple[str, ...] = ()

    @cached_property
    def ids(self) -> tuple[str, ...]:
        return tuple(item.id for item in self.items)


@dataclass(frozen=True)
class Extraction:
    """The short answers that a model took from whole responses."""

    model: str
    #: By item id and response. Empty where it found none, and absent where it gave no usable reply.
    answers: Mapping[tuple[str, str], str]


@dataclass(frozen=True)
class Predictions:
    #: By item id. Several answers are repeats, whose scores are averaged. An absent item is wrong.
    answers: Mapping[str, tuple[str, ...]]
    #: The fields that were read, as the file names them.
    id_field: str = "id"
    answer_field: str = "prediction"
    #: Whether the texts are whole model responses, from which an answer has yet to be extracted.
    are_responses: bool = False
    warnings: tuple[str, ...] = ()
    #: It takes the place of the grader's own extractor.
    extraction: Extraction | None = None
