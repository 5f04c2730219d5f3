"""A sheet as booktabs tables."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby

from leaderboard.exports.latex_text import latex_text
from leaderboard.exports.sheet import Heading, Sheet, SheetCell
from sciboard.text import single_line

# A float cannot break across pages, and a box of hundreds of columns is too large for TeX.
_LINES_IN_A_TABLE = 35
_COLUMNS_IN_A_TABLE = 16
# LaTeX holds only so many floats that wait for a page. Setting them all also ends the paper's page.
_WAITING_TABLES = 12
_LONGEST_WORD = 80
_BREAKS = re.compile(r"/|\\textbar\{\}|\{\]\}|\\[&%_]")

_OPENING = r"""% Compile this file alone, or \input it in a paper that loads booktabs and graphicx.
\expandafter\ifx\csname @nodocument\endcsname\relax \def\sciboardend{}\else
  \documentclass{article}\usepackage{booktabs,graphicx}\usepackage[margin=2cm]{geometry}
  \def\sciboardend{\end{document}}\begin{document}
\fi
"""
_CLOSING = "\n\\sciboardend\n"

#: The number of a section, and one of its lines.
_Line = tuple[int, list[SheetCell]]


def as_latex(sheet: Sheet) -> str:
    lines = [(number, line) for number, section in enumerate(sheet.sections) for line in section]
    tables = [
        "\n".join(_table(sheet, columns, lines[start : start + _LINES_IN_A_TABLE]))
        for columns in _column_groups(sheet.headings)
        for start in range(0, len(lines) or 1, _LINES_IN_A_TABLE)
    ]
    batches = ("\n".join(tables[at : at + _WAITING_TABLES]) for at in range(0, len(tables), _WAITING_TABLES))
    return _OPENING + "\n\\clearpage\n".join(batches) + _CLOSING


def _column_groups(headings: Sequence[Heading]) -> Iterator[list[int]]:
    """Each group repeats the columns that name a line."""
    naming = 1 + max(at for at, heading in enumerate(headings) if heading.is_text)
    figures = range(naming, len(headings))
    for start in range(0, len(figures) or 1, _COLUMNS_IN_A_TABLE):
        yield [*range(naming), *figures[start : start + _COLUMNS_IN_A_TABLE]]


def _table(sheet: Sheet, columns: list[int], lines: list[_Line]) -> Iterator[str]:
    headings = [sheet.headings[at] for at in columns]
    alignment = "".join("l" if heading.is_text else "r" for heading in headings)
    yield r"\begin{table*}[tp]\centering\small\sloppy"
    # The rest of the page's height is for the caption and the notes.
    yield r"\resizebox*{!}{\ifdim\totalheight>.75\textheight.75\textheight\else\totalheight\fi}{%"
    yield r"\resizebox{\ifdim\width>\linewidth\linewidth\else\width\fi}{!}{%"
    yield rf"\begin{{tabular}}{{{alignment}}}"
    yield r"\toprule"
    yield from _group_headings(headings)
    yield " & ".join(latex_text(heading.label) for heading in headings) + r" \\"
    for _, section in groupby(lines, lambda line: line[0]):
        yield r"\midrule"
        yield from (_line([line[at] for at in columns]) for _, line in section)
    yield r"\bottomrule"
    yield r"\end{tabular}}}"
    yield rf"\caption{{{_breakable(sheet.caption)}}}"
    yield from _notes(sheet, {cell.note for _, line in lines for cell in line})
    yield r"\end{table*}"


def _group_headings(headings: list[Heading]) -> Iterator[str]:
    cells, rules, first = [], "", 1
    for group, members in groupby(headings, lambda heading: heading.group):
        span = len(list(members))
        cells.append(rf"\multicolumn{{{span}}}{{c}}{{{latex_text(group)}}}")
        rules += rf"\cmidrule(lr){{{first}-{first + span - 1}}}" if group else ""
        first += span
    if rules:
        yield " & ".join(cells) + r" \\"
        yield rules


def _line(cells: list[SheetCell]) -> str:
    """A comment keeps the true spelling of what the fonts lack, for an author who has better ones."""
    respelled = [single_line(cell.text) for cell in cells if "{[}U+" in latex_text(cell.text)]
    return " & ".join(map(_cell, cells)) + r" \\" + "".join(f" % {text}" for text in respelled)


def _cell(cell: SheetCell) -> str:
    text = rf"\textbf{{{latex_text(cell.text)}}}" if cell.is_best else latex_text(cell.text)
    return f"{text}$^{{{cell.note}}}$" if cell.note else text


def _notes(sheet: Sheet, cited: set[int | None]) -> Iterator[str]:
    yield r"{\raggedright\footnotesize"
    for number, source in enumerate(sheet.sources, 1):
        if number in cited:
            yield rf"$^{{{number}}}${_breakable(source)}\par"
    for note in sheet.provenance.notes:
        yield _breakable(note) + r"\par"
    yield "}"


def _breakable(text: str) -> str:
    """A signature, an address or a row of code points has no spaces at which a line could end."""
    return " ".join(
        _BREAKS.sub(r"\g<0>\\allowbreak{}", word) if len(word) > _LONGEST_WORD else word
        for word in latex_text(text).split(" ")
    )
