"""Rows of predictions, whose fields are found by a path such as `meta_data.id`, in any case and spacing."""

from collections.abc import Iterable, Iterator, Mapping
from itertools import islice
from typing import Any, NamedTuple

from scoring.errors import Problem, Refusal
from scoring.limits import MB
from scoring.reading.findings import first_few, quote
from scoring.reading.row_search import BARE, KEY, Row, Search, fold
from scoring.reading.values import as_text

_SAMPLE_ROWS = 5000
_SAMPLE_CHARACTERS = 16 * MB
_MOST_FIELDS = 1000
_MOST_DIGITS = 9
_ABSENT = object()
#: How a refusal ends when the user can settle the matter.
HOW_TO_CHOOSE = "choose it as the {0} field (--{0}-field on the command line)"


class Record(NamedTuple):
    place: str
    #: By folded name. The key of a JSON object of rows is among them.
    fields: Mapping[str, Any]
    #: As the file spells them.
    names: Iterable[str]

    @classmethod
    def of(cls, row: Row, search: Search) -> "Record":
        fields: dict[str, Any] = {} if row.key is None else {KEY: row.key}
        for name, value in row.fields.items():
            earlier = fields.setdefault(fold(name), value)
            if earlier is not value and earlier != value and search.knows(name):
                what = f"Two fields are named {quote(name)}, and they differ."
                raise Refusal(Problem(what, "Rename or remove one.", row.place))
        return cls(row.place, fields, row.fields)

    def get(self, path: str, default: Any = None) -> Any:
        if path in self.fields:
            return self.fields[path]
        root, *steps = path.split(".")
        value = self.fields.get(root, _ABSENT)
        for step in steps:
            value = _member(value, step)
        return default if value is _ABSENT else value

    def text(self, path: str) -> str:
        return as_text(self.get(path)).strip()

    def has(self, path: str) -> bool:
        return self.get(path, _ABSENT) is not _ABSENT


def _member(value: Any, step: str) -> Any:
    if isinstance(value, list) and step.isdecimal() and len(step) <= _MOST_DIGITS:
        return value[int(step)] if int(step) < len(value) else _ABSENT
    if not isinstance(value, dict):
        return _ABSENT
    if step in value:
        return value[step]
    members = islice(value.items(), _MOST_FIELDS)
    return next((member for name, member in members if fold(str(name)) == step), _ABSENT)


class Sample:
    """The first records of a file, from which its fields are chosen."""

    def __init__(self, records: Iterator[Record]) -> None:
        self.records: list[Record] = []
        #: The file's own spelling of each outermost field, by folded name.
        self.names: dict[str, str] = {}
        characters = 0
        for record in records:
            self.records.append(record)
            if len(self.names) < _MOST_FIELDS and not record.fields.keys() <= self.names.keys():
                self.names |= {fold(name): as_text(name) for name in islice(record.names, _MOST_FIELDS)}
            characters += len(str(record.fields))
            if len(self.records) == _SAMPLE_ROWS or characters > _SAMPLE_CHARACTERS:
                break
        self._roots = set().union(*(record.fields for record in self.records))

    def has(self, path: str) -> bool:
        if path in self._roots:
            return True
        return path.partition(".")[0] in self._roots and any(record.has(path) for record in self.records)

    def spelled(self, path: str) -> str:
        return self.names.get(path) or as_text(path)

    @property
    def listed(self) -> list[str]:
        return [name for name in self.names.values() if name not in ("", BARE)]

    def chosen(self, name: str, role: str) -> str:
        """The path of the field that the user has named."""
        if not self.has(fold(name)):
            what = f"There is no field {quote(as_text(name))}, chosen as the {role} field. {self._contents()}"
            raise Refusal(Problem(what, "Name a field inside another with a dot, as in 'meta_data.id'."))
        return fold(name)

    def lacks(self, role: str, advice: str) -> Refusal:
        fix = f"{advice}. If a field has it already, {HOW_TO_CHOOSE.format(role)}."
        return Refusal(Problem(f"No field holds the {role}. {self._contents()}", fix))

    def _contents(self) -> str:
        return f"The file has {first_few(self.listed, 20) or 'no fields'}."
