"""The formats in which a sheet is downloaded."""

import html
import json
import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass

from leaderboard.exports.latex import as_latex
from leaderboard.exports.sheet import Sheet, SheetCell
from sciboard.spreadsheets import csv_text
from sciboard.text import single_line

# With the marks from which renderers make links and emoji of their own accord.
_MARKDOWN_MARKS = re.compile(r"[\\`*_\[\]|~$#^@]|:(?=//|\w+:)|(?<=www)\.")


def as_json(sheet: Sheet) -> str:
    return json.dumps(sheet.as_json(), ensure_ascii=False, indent=1) + "\n"


def as_csv(sheet: Sheet) -> str:
    """Every line names its gold and its grader, if any, so that the file stays one plain table."""
    origin = sheet.provenance
    cited = {"part": origin.part, "gold_version": origin.gold_version, "signature": origin.signature}
    if not any(cited.values()):
        cited = {}
    lines = ([*(record[name] for name in sheet.fields), *cited.values()] for record in sheet.records)
    # Without the byte order mark, Excel garbles names that are not ASCII.
    return "\ufeff" + csv_text([[*sheet.fields, *cited], *lines])


def markdown_text(text: str) -> str:
    return html.escape(_MARKDOWN_MARKS.sub(r"\\\g<0>", single_line(text)), quote=False)


def as_markdown(sheet: Sheet) -> str:
    table = [
        _markdown_line(map(markdown_text, sheet.labels)),
        _markdown_line(":--" if heading.is_text else "--:" for heading in sheet.headings),
        *(_markdown_line(map(_markdown_cell, line)) for section in sheet.sections for line in section),
    ]
    notes = [*(f"[{n}] {source}" for n, source in enumerate(sheet.sources, 1)), *sheet.provenance.notes]
    return "\n\n".join([markdown_text(sheet.caption), "\n".join(table), *map(markdown_text, notes)]) + "\n"


def _markdown_line(cells: Iterable[str]) -> str:
    return f"| {' | '.join(cells)} |"


def _markdown_cell(cell: SheetCell) -> str:
    text = markdown_text(f"{cell.text} [{cell.note}]" if cell.note else cell.text)
    return f"**{text}**" if cell.is_best else text


@dataclass(frozen=True)
class Format:
    content_type: str
    write: Callable[[Sheet], str]


#: By the file name's extension.
FORMATS = {
    "csv": Format("text/csv; charset=utf-8", as_csv),
    "json": Format("application/json", as_json),
    "md": Format("text/markdown; charset=utf-8", as_markdown),
    "tex": Format("application/x-tex; charset=utf-8", as_latex),
}
