"""The table of figures: for each image, its caption and its paper."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from posixpath import splitext
from typing import Any

from scoring.errors import Problem, Refusal
from scoring.limits import Limits
from scoring.reading.files import Source, open_rows
from scoring.reading.findings import first_few, quote
from scoring.reading.gold import UNNAMED_COLUMN
from scoring.reading.row_search import BARE, Row, Search, fold
from scoring.reading.values import as_text

#: Each of our names, with the others that a table may use for it. The first one present counts.
_COLUMNS = {
    "image_file": "image image_name image_path image_filename file_name filename file path img figure",
    "caption": f"captions figure_caption caption_text legend description text {BARE}",
    "figure_id": "fig_id id",
    "paper_id": "paper arxiv_id doi",
    "pdf_url": "paper_url url pdf link",
    "venue": "journal conference",
    "categories": "category field",
    "source_dataset": "source dataset",
    "licence": "license",
    "exclude": "excluded",
}
_NAMES = {ours: (ours, *others.split()) for ours, others in _COLUMNS.items()}
_KNOWN = {name for names in _NAMES.values() for name in names}
_ADVICE = "Each row needs 'image_file' and 'caption'. If the table names them otherwise, rename its columns."
_YES, _NO = {"yes", "y", "x", "true", "1", "1.0"}, {"", "no", "n", "false", "0", "0.0"}


@dataclass(frozen=True)
class Figure:
    #: As the table names the file.
    image: str
    #: The caption and the paper, under the names of SciVQA's fields. Blank ones are left out.
    details: Mapping[str, str]
    is_excluded: bool = False

    @property
    def default_id(self) -> str:
        return splitext(self.image)[0]  # A name, which need not be a valid path.


def read_figures(source: Source, limits: Limits | None = None) -> tuple[list[Figure], tuple[str, ...]]:
    """One figure for each image that is named, and warnings. Raises `Refusal`."""
    search = Search(
        id_fields=_NAMES["image_file"],
        answer_fields=_NAMES["caption"],
        advice=_ADVICE,
        limits=limits or Limits.from_environment(),
    )
    findings, figures, seen = search.findings, dict[str, Figure](), dict[str, None]()
    with open_rows(source, search) as rows:
        for place, figure in _figures(rows, search, seen):
            if figures.setdefault(figure.image, figure) is not figure:
                findings.count("Rows that name an image again, and are left out", place)
            elif "caption" not in figure.details:
                findings.count("Figures without a caption", quote(figure.image))
        if seen.keys().isdisjoint(_NAMES["caption"]):
            raise _lacks("caption", seen)
    if unused := [name for name in seen if name not in _KNOWN and not UNNAMED_COLUMN.fullmatch(name)]:
        findings.warn(f"Columns that are not used: {first_few(unused, 20)}.")
    return list(figures.values()), findings.warnings


def _figures(rows: Iterator[Row], search: Search, seen: dict[str, None]) -> Iterator[tuple[str, Figure]]:
    """Notes the names of the columns in `seen`."""
    for row in rows:
        cells = {fold(name): value for name, value in row.fields.items()}
        seen |= dict.fromkeys(cells)
        if row.key is None and seen.keys().isdisjoint(_NAMES["image_file"]):
            raise _lacks("image_file", seen)
        texts = {ours: _text(cells, names) for ours, names in _NAMES.items()}
        image, mark = texts.pop("image_file") or as_text(row.key).strip(), texts.pop("exclude")
        if not image:
            search.findings.problem(Problem("The row names no image.", "Name one, or remove it.", row.place))
        elif mark.casefold() not in _YES | _NO:
            what = f"The column 'exclude' has {quote(mark)}."
            search.findings.problem(Problem(what, "Write yes or no, or leave it empty.", row.place))
        else:
            details = {name: text for name, text in texts.items() if text}
            yield row.place, Figure(image, details, mark.casefold() in _YES)


def _text(cells: Mapping[str, Any], names: tuple[str, ...]) -> str:
    value = next((cells[name] for name in names if name in cells), None)
    # The `datasets` library writes an image as its path and its bytes.
    value = value.get("path") if isinstance(value, dict) else value
    return (", ".join(map(as_text, value)) if isinstance(value, list) else as_text(value)).strip()


def _lacks(name: str, seen: Mapping[str, None]) -> Refusal:
    return Refusal(Problem(f"There is no column {name!r}. The table has {first_few([*seen], 20)}.", _ADVICE))
