"""What the readers of all formats are given, and what they give back."""

import re
from collections.abc import Container, Iterator, Mapping
from dataclasses import dataclass, field
from functools import partial
from typing import IO, Any, NamedTuple

from scoring.limits import MB, Limits
from scoring.reading.findings import Findings

#: The field name of an answer that stands alone under its id in a JSON object.
BARE = "(value)"
#: How the key of a JSON object is named where it is the id.
KEY = "(key)"

_WORD_BREAK = re.compile(r"[\s_-]+")
_LONGEST_NAME = 200


class Row(NamedTuple):
    #: Where a person finds it: "line 7".
    place: str
    fields: Mapping[str, Any]
    #: Its key, in a JSON object of rows.
    key: str | None = None
    #: Whether it comes from a table, whose cells can hold a list only as text.
    flat: bool = False


class _FoldedNames(dict[str, str]):
    def __missing__(self, name: str) -> str:
        folded = _WORD_BREAK.sub("_", name[:_LONGEST_NAME].replace("\ufeff", "").strip().casefold())
        if len(self) < 10_000 and len(name) < _LONGEST_NAME:
            self[name] = folded
        return folded


#: A field name without its case and spacing. It is called for every field of every row, hence the cache.
fold = _FoldedNames().__getitem__


@dataclass(frozen=True, kw_only=True)
class Search:
    """What is looked for in a file. It tells a header from a title, and rows from what wraps them."""

    #: Folded names, the preferred one first.
    id_fields: tuple[str, ...]
    answer_fields: tuple[str, ...]
    #: How to mend a file in which they are not found.
    advice: str
    limits: Limits
    ids: Container[str] = ()
    findings: Findings = field(default_factory=Findings)

    def knows(self, name: str) -> bool:
        return fold(name) in self.id_fields or fold(name) in self.answer_fields


def chunks(stream: IO[bytes]) -> Iterator[bytes]:
    """The whole of a stream, from its start."""
    stream.seek(0)
    return iter(partial(stream.read, MB), b"")


def peek(stream: IO[bytes], size: int) -> bytes:
    stream.seek(0)
    head = stream.read(size)
    stream.seek(0)
    return head
