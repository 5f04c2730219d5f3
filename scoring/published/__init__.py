"""Results that each benchmark's authors reported, as fractions, in one CSV file per benchmark."""

import csv
from dataclasses import dataclass
from importlib.resources import files
from typing import Literal, cast

Kind = Literal["human", "baseline", "team"]


@dataclass(frozen=True)
class PublishedRow:
    name: str
    kind: Kind
    #: By the key of a benchmark's column. A value that was not reported is absent.
    values: dict[str, float]
    source: str


def published_rows(benchmark_name: str) -> list[PublishedRow]:
    """The reported rows of a benchmark; none for one that has no table here."""
    for table in files(__name__).iterdir():
        if table.name == f"{benchmark_name}.csv":
            return [_row(cells) for cells in csv.DictReader(table.read_text(encoding="utf-8").splitlines())]
    return []


def _row(cells: dict[str, str]) -> PublishedRow:
    name, kind, source = cells.pop("name"), cells.pop("kind"), cells.pop("source")
    values = {key: float(text) for key, text in cells.items() if text}
    return PublishedRow(name, cast(Kind, kind), values, source)
