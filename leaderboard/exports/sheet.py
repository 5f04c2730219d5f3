"""A table that is ready to be written in any format."""

from dataclasses import asdict, dataclass
from typing import Any


@dataclass(frozen=True, kw_only=True)
class Provenance:
    """What a reader needs to cite the figures."""

    competition: str
    phase: str
    is_sample: bool
    part: str
    #: None where the figures are reported from a source.
    gold_version: int | None
    signature: str
    #: The number of a frozen result. None for live figures.
    result: int | None = None

    @property
    def title(self) -> str:
        title = f"{self.competition}{' (sample data)' * self.is_sample}: {self.phase}"
        return f"{title}, result {self.result}" if self.result else title

    @property
    def notes(self) -> list[str]:
        return [f"Gold version {self.gold_version}, graded as {self.signature}"] if self.gold_version else []


@dataclass(frozen=True)
class Heading:
    label: str
    #: The heading that it shares with its neighbours.
    group: str = ""
    is_text: bool = False


@dataclass(frozen=True)
class SheetCell:
    text: str
    is_best: bool = False
    #: The number of one of the sheet's sources.
    note: int | None = None
    #: The last remark in the brackets that end the text. A printed table says a repeated one once.
    remark: str = ""


@dataclass(frozen=True, kw_only=True)
class Sheet:
    provenance: Provenance
    #: What the figures are, in a few sentences.
    description: str
    headings: list[Heading]
    #: Groups of lines, with a horizontal line between them.
    sections: list[list[list[SheetCell]]]
    sources: list[str]
    #: The unrounded figures, for programs: one flat record for each line, with the keys `fields`.
    records: list[dict[str, Any]]
    fields: list[str]

    @property
    def caption(self) -> str:
        return f"{self.provenance.title}. {self.description}"

    @property
    def labels(self) -> list[str]:
        return [f"{heading.group} {heading.label}".strip() for heading in self.headings]

    def as_json(self) -> dict[str, Any]:
        return {**asdict(self.provenance), "description": self.description, "rows": self.records}
