"""Which field of a prediction file holds the ids: the one whose values are the split's."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterator
from itertools import islice
from typing import Any

from scoring.benchmark import Benchmark
from scoring.reading.findings import quote
from scoring.reading.records import Record, Sample
from scoring.reading.row_search import KEY, LINE, Search, fold
from scoring.reading.tools import ITEM_DETAILS, Tool

#: pandas writes the ids 1, 2, 3 as 1.0, 2.0, 3.0 once their column has had a gap.
_ZERO_DECIMALS = re.compile(r"(?<=\d)\.0{1,20}$")
_LIKE_AN_ID = re.compile(r"(^|[._])([pqu]?id|(question|instance|sample|item|custom)id)$")
_LIKE_DETAILS = re.compile(r"meta|^(doc|data|info|extra|item|sample|submission)(_|$)")
_MOST_MEMBERS = 200


def id_names(benchmark: Benchmark) -> tuple[str, ...]:
    """The usual names, the preferred one first."""
    return (
        fold(benchmark.id_field),
        "submission.question_id",
        "id",
        "question_id",
        "custom_id",
        LINE,
        KEY,
        "index",
    )


def may_hold_ids(name: str) -> bool:
    return bool(_LIKE_AN_ID.search(name) or _LIKE_DETAILS.search(name))


def as_id(stated: str, ids: Collection[str]) -> str:
    return stated if stated in ids else _ZERO_DECIMALS.sub("", stated)


class IdChooser:
    def __init__(self, benchmark: Benchmark, sample: Sample, search: Search, tool: Tool | None) -> None:
        self._usual = id_names(benchmark)
        self._sample = sample
        self._search = search
        self._tool = tool
        values: dict[str, set[str]] = defaultdict(set)
        for record in sample.records:
            for path, value in _plain_values(record):
                values[path].add(value)
        #: The distinct values of each field, the best name first.
        self._values = {path: values[path] for path in sorted(values, key=self._rank)}

    def field_with_ids(self) -> str | None:
        """The field with most of the split's ids. Of equals, the one with the best name."""
        counts = {path: count for path in self._values if (count := self._ids_in(path))}
        own = self._usual[0]
        # Unlike `id`, a name of the benchmark's own is not used for anything else.
        if own != "id" and own in counts:
            return own
        if best := max(counts, key=counts.__getitem__, default=None):
            self._warn_of_doubts(best, [path for path in counts if self._is_usual(path)])
        return best

    def likeliest_field(self) -> str | None:
        """Where none has the split's ids, this one shows which ids the file does have."""
        paths = ("custom_id", *filter(self._is_usual, self._values), *self._usual)
        return next(filter(self._sample.has, paths), None)

    def _ids_in(self, path: str) -> int:
        """0 where the ids that the field has may be there by chance."""
        ids = self._search.ids
        values = {as_id(value.strip(), ids) for value in self._values[path]}
        found = [value for value in values if value in ids]
        # Any column of numbers has some of the ids 1, 2, 3.
        if all(map(str.isdecimal, found)) and not self._may_be_numbered(path, len(found) == len(values)):
            return 0
        is_expected = path in self._usual or _last_name(path) == self._usual[0] != "id"
        return len(found) if is_expected or 2 * len(found) > min(len(ids), len(self._sample.records)) else 0

    def _may_be_numbered(self, path: str, has_only_ids: bool) -> bool:
        if self._tool and self._tool.owns(path):
            return False
        if path == "index" != self._usual[0]:
            others = (value for name in self._usual[:-1] for value in self._values.get(name, ()))
            return not any(map(str.isdecimal, others))
        return self._is_usual(path) or (has_only_ids and bool(_LIKE_AN_ID.search(path)))

    def _warn_of_doubts(self, best: str, rivals: list[str]) -> None:
        read, warn = quote(self._sample.spelled(best)), self._search.findings.warn
        if not self._is_usual(best):
            warn(f"Ids were read from {read}, since its values are the split's ids.")
        for rival in (path for path in rivals if path not in (best, "index", KEY)):
            pairs = ((record.text(best), record.text(rival)) for record in self._sample.records)
            if any(one != other and other in self._search.ids for one, other in pairs):
                warn(f"Ids were read from {read}. {quote(self._sample.spelled(rival))} has other ids.")
                break

    def _is_usual(self, path: str) -> bool:
        return path in self._usual or _last_name(path) in self._usual[:-1]

    def _rank(self, path: str) -> tuple[int, bool]:
        name = path if path in self._usual else _last_name(path)
        return (*self._usual, name).index(name), name != path


def _last_name(path: str) -> str:
    return path.rpartition(".")[2]


def _plain_values(record: Record) -> Iterator[tuple[str, str]]:
    """The texts and numbers of a row, and those one level down, by path."""
    fields: dict[str, Any] = dict(record.fields)
    if "sample_score" in fields:
        fields |= {path: record.get(path) for path in ITEM_DETAILS}
    for name, value in fields.items():
        if isinstance(value, dict):
            for key, member in islice(value.items(), _MOST_MEMBERS):
                if _is_plain(member):
                    yield f"{name}.{fold(str(key))}", str(member)
        elif _is_plain(value):
            yield name, str(value)


def _is_plain(value: Any) -> bool:
    return isinstance(value, str | int | float) and value != ""
