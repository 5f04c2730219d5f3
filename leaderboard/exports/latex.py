"""A sheet as booktabs tables, which are never scaled."""

from collections.abc import Iterator
from itertools import groupby

from leaderboard.exports.latex_layout import (
    COLUMN_GAP,
    LINE_HEIGHT,
    WIDTH,
    Cell,
    Column,
    Part,
    parts_of,
    spans,
)
from leaderboard.exports.latex_text import (
    FONT_SIZE,
    UNICODE_COMMAND,
    UNICODE_SCALE,
    is_respelled,
    latex_text,
    text_width,
)
from leaderboard.exports.sheet import Sheet
from sciboard.text import single_line

# LaTeX holds only so many floats that wait for a page. Setting them all also ends the paper's page.
_WAITING_TABLES = 12
_SIZE = rf"\fontsize{{{FONT_SIZE}}}{{{LINE_HEIGHT}}}\selectfont"

_NEEDS = "% Engine: pdflatex, lualatex or xelatex. Packages: booktabs.\n"
_UNICODE_NEEDS = """% !TeX program = lualatex
% Engine: lualatex or xelatex. Packages: booktabs, fontspec. Font: DejaVu Serif.
% With pdflatex, or without fontspec, the names that need that font are romanized.
"""
_OPENING = r"""% Compile this file alone, or \input it in a paper that loads those packages.
% The tables fit text that is 16 cm wide.
\expandafter\ifx\csname @nodocument\endcsname\relax \def\sciboardend{}\else
  \documentclass{article}\usepackage{booktabs}\usepackage[margin=2cm]{geometry}
  \ifdefined\Umathcode\usepackage{fontspec}\fi
  \def\sciboardend{\end{document}}\begin{document}
\fi
"""
_UNICODE_FONT = rf"""\ifdefined\newfontfamily
  \ifdefined\sciboardfont\else
    \newfontfamily\sciboardfont{{DejaVuSerif.ttf}}[BoldFont=DejaVuSerif-Bold.ttf,Scale={UNICODE_SCALE}]
  \fi
  \protected\gdef{UNICODE_COMMAND}#1#2{{{{\sciboardfont#1}}}}
\else
  \PackageWarning{{sciboard}}{{Names are romanized. Use lualatex or xelatex, and load fontspec}}
  \protected\gdef{UNICODE_COMMAND}#1#2{{#2}}
\fi
"""
_CLOSING = "\n\\sciboardend\n"


def as_latex(sheet: Sheet) -> str:
    tables = ["\n".join(_table(part)) for part in parts_of(sheet)]
    batches = ("\n".join(tables[at : at + _WAITING_TABLES]) for at in range(0, len(tables), _WAITING_TABLES))
    body = "\n\\clearpage\n".join(batches)
    opening = _UNICODE_NEEDS + _OPENING + _UNICODE_FONT if UNICODE_COMMAND in body else _NEEDS + _OPENING
    return opening + body + _CLOSING


def _table(part: Part) -> Iterator[str]:
    columns = part.columns
    alignment = "".join("l" if column.heading.is_text else "r" for column in columns)
    yield r"\begin{table*}[tp]\centering\sloppy"
    yield rf"\makebox[\linewidth]{{{_SIZE}\setlength\tabcolsep{{{COLUMN_GAP / 2}pt}}%"
    yield rf"\begin{{tabular}}{{@{{}}{alignment}@{{}}}}"
    yield r"\toprule"
    yield from _group_headings(columns)
    yield _line([Cell(column.heading.label) for column in columns], columns, "b")
    for _, section in groupby(part.lines, lambda line: line[0]):
        yield r"\midrule"
        yield from (_line(cells, columns, "t") for _, cells in section)
    yield r"\bottomrule"
    yield r"\end{tabular}}"
    # The list of tables comes before this file, where its commands are not yet defined.
    caption = latex_text(part.caption, WIDTH / 2)
    yield rf"\caption{'[]' * (UNICODE_COMMAND in caption)}{{{caption}}}"
    yield rf"{{\raggedright{_SIZE}"
    for number, note in sorted(part.notes.items()):
        yield rf"{_raised(str(number))}\,{latex_text(note, WIDTH / 2)}\par"
    yield from (latex_text(note, WIDTH / 2) + r"\par" for note in part.closing_notes)
    yield "}"
    yield r"\end{table*}"


def _group_headings(columns: list[Column]) -> Iterator[str]:
    cells, rules, first = [], "", 1
    for group, span, width in spans(columns):
        text = latex_text(group, width)
        if text_width(group) > width:
            text = _paragraph(text, width, "b", r"\centering")
        edge = "@{}" * (first == 1) + "c" + "@{}" * (first + span > len(columns))
        cells.append(rf"\multicolumn{{{span}}}{{{edge}}}{{{text}}}")
        rules += rf"\cmidrule(lr){{{first}-{first + span - 1}}}" if group else ""
        first += span
    if rules:
        yield " & ".join(cells) + r" \\"
        yield rules


def _line(cells: list[Cell], columns: list[Column], position: str) -> str:
    """A comment keeps the true spelling of what the fonts lack, for an author who has better ones."""
    written = (_cell(cell, column, position) for cell, column in zip(cells, columns, strict=True))
    comments = (f" % {single_line(cell.text)}" for cell in cells if is_respelled(cell.text))
    return " & ".join(written) + r" \\" + "".join(comments)


def _cell(cell: Cell, column: Column, position: str) -> str:
    text = latex_text(cell.text, column.width)
    text = rf"\textbf{{{text}}}" if cell.is_best else text
    text += rf"\allowbreak\,{_raised(cell.marks)}" if cell.notes else ""
    if cell.width <= column.width:
        return text
    return _paragraph(
        text, column.width, position, r"\raggedright" if column.heading.is_text else r"\raggedleft"
    )


def _paragraph(text: str, width: float, position: str, alignment: str) -> str:
    return rf"\parbox[{position}]{{{width:.1f}pt}}{{{alignment}\strut {text}\strut}}"


def _raised(marks: str) -> str:
    """A superscript would be smaller than 7 pt. The bracket tells it from a name's last digit."""
    return rf"\raisebox{{.5ex}}[0pt]{{{marks})}}"
