"""The search that the reader of each format is given, and the rows that it returns."""

import re
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any, NamedTuple

from scoring.limits import Limits
from scoring.reading.findings import Findings

#: The field name of an answer that stands alone under its id in a JSON object.
BARE = "(value)"
#: How the key of a JSON object is named where it is the id.
KEY = "(key)"
#: Stands for the id field where lines are matched by position.
LINE = "(line)"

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


def fold(name: str) -> str:
    """A field name without its case and spacing."""
    return _folded(name[:_LONGEST_NAME])


@lru_cache(maxsize=10_000)
def _folded(name: str) -> str:
    return _WORD_BREAK.sub("_", name.replace("\ufeff", "").strip().casefold())


@dataclass(frozen=True, kw_only=True)
class Search:
    """What is looked for in a file. It tells a header from a title, and rows from what wraps them."""

    #: Folded names, the preferred one first.
    id_fields: tuple[str, ...]
    answer_fields: tuple[str, ...]
    #: How to fix a file in which they are not found.
    advice: str
    limits: Limits
    ids: Collection[str] = ()
    #: Picks from a table's column names those whose values matter. Without it, all do.
    pick_columns: Callable[[Sequence[str]], Collection[str]] | None = None
    may_be_empty: bool = False
    #: Whether text is one answer on each line, unless it names its fields.
    reads_lines: bool = False
    #: Whether a table that names no known field has its header in the first row of several cells.
    guesses_header: bool = False
    findings: Findings = field(default_factory=Findings)

    def knows(self, name: str) -> bool:
        return fold(name) in self.id_fields or fold(name) in self.answer_fields

    def columns_to_read(self, names: Sequence[str]) -> set[str]:
        return set(self.pick_columns(names) if self.pick_columns else names)


def naming_all_columns(names: Iterable[str], rows: Iterator[Row]) -> Iterator[Row]:
    """The first row also names the columns that were not read, as the choice of fields considers them."""
    if first := next(rows, None):
        yield first._replace(fields={**dict.fromkeys(names), **first.fields})
        yield from rows
