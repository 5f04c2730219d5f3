"""A sheet cut into tables that each fit a page at full size. Lengths are in points."""

import math
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import groupby, zip_longest

from leaderboard.exports.latex_text import FONT_SIZE, text_lines, text_width
from leaderboard.exports.sheet import Heading, Sheet, SheetCell

#: The text of a two-column paper is at least 16 cm wide, and that of the article class 19 cm high.
WIDTH, _HEIGHT = 452, 525
LINE_HEIGHT, COLUMN_GAP = 10, 6
_RULE_HEIGHT = 6
#: A caption has the paper's own size.
_CAPTION_SIZE, _CAPTION_LINE_HEIGHT = 12, 15
#: Text is wrapped at the one of these that takes the least paper.
_TEXT_WIDTHS = (230, 170, 140, 110, 85, 60)
_WIDEST_FIGURES, _WIDEST_WORD = 110, 70
_HEADING_LINES, _LINES_IN_A_CELL, _FRAME_LINES = 5, 20, 8


@dataclass(frozen=True)
class Cell:
    text: str
    is_best: bool = False
    #: The numbers of its notes.
    notes: tuple[int, ...] = ()

    @property
    def marks(self) -> str:
        return ",".join(map(str, self.notes))

    @cached_property
    def width(self) -> float:
        return text_width(f"{self.text} {self.marks})" if self.notes else self.text, is_bold=self.is_best)


@dataclass(frozen=True)
class Column:
    heading: Heading
    width: float
    cells: list[Cell]


@dataclass
class Part:
    columns: list[Column]
    caption: str
    #: The number of a section, and one of its lines.
    lines: list[tuple[int, list[Cell]]] = field(default_factory=list)
    #: By number, the notes that no earlier part has.
    notes: dict[int, str] = field(default_factory=dict)
    closing_notes: list[str] = field(default_factory=list)


def parts_of(sheet: Sheet) -> list[Part]:
    cells, notes = _cells_and_notes(sheet)
    sections = [number for number, section in enumerate(sheet.sections) for _ in section]
    continued = f"{sheet.provenance.title} (continued)."
    parts: list[Part] = []
    for columns in _column_groups(sheet.headings, cells):
        parts.append(
            Part(columns, continued)
            if parts
            else Part(columns, sheet.caption, closing_notes=sheet.provenance.notes)
        )
        used = _frame_height(parts[-1])
        for at, section in enumerate(sections):
            for line, height in _pieces(columns, at):
                cited = {
                    number: notes.pop(number) for cell in line for number in cell.notes if number in notes
                }
                height += sum(map(_note_height, cited.values()))
                if parts[-1].lines:
                    height += _RULE_HEIGHT * (parts[-1].lines[-1][0] != section)
                    if used + height > _HEIGHT:
                        parts.append(Part(columns, continued))
                        used = _frame_height(parts[-1])
                parts[-1].lines.append((section, line))
                parts[-1].notes |= cited
                used += height
    return parts


def spans(columns: list[Column]) -> Iterator[tuple[str, int, float]]:
    """Each shared heading, with the number and the width of the columns below it."""
    for group, members in groupby(columns, lambda column: column.heading.group):
        below = list(members)
        yield group, len(below), _total(below)


def _cells_and_notes(sheet: Sheet) -> tuple[list[list[Cell]], dict[int, str]]:
    """The cells by column. A remark that several of them share becomes a note."""
    lines = [line for section in sheet.sections for line in section]
    remarks = Counter(cell.remark for line in lines for cell in line if cell.remark)
    shared = [remark for remark, uses in remarks.items() if uses > 1]
    numbers = {remark: number for number, remark in enumerate(shared, len(sheet.sources) + 1)}

    def printed(cell: SheetCell) -> Cell:
        text = cell.text
        if cell.remark in numbers:
            text = text.removesuffix(f" ({cell.remark})").replace(f", {cell.remark})", ")")
        return Cell(text, cell.is_best, tuple(filter(None, (cell.note, numbers.get(cell.remark)))))

    cells = [[printed(line[at]) for line in lines] for at in range(len(sheet.headings))]
    return cells, dict(enumerate([*sheet.sources, *shared], 1))


def _column_groups(headings: list[Heading], cells: list[list[Cell]]) -> list[list[Column]]:
    """As few as can be, about equally wide. Each repeats the columns up to the first one of text."""
    naming = 1 + next((at for at, heading in enumerate(headings) if heading.is_text), 0)
    sharing = Counter(heading.group for heading in headings)
    whole = [
        Column(
            heading,
            0.1 + max([_heading_width(heading, sharing[heading.group]), *(c.width for c in own)]),
            own,
        )
        for heading, own in zip(headings, cells, strict=True)
    ]

    def packed(text_room: float, room: float) -> list[list[int]]:
        columns = [_narrowed(column, text_room) for column in whole]
        groups = [list(range(naming))]
        for name, members in groupby(range(naming, len(whole)), lambda at: headings[at].group):
            together = list(members)
            stays_whole = name and _total([*columns[:naming], *(columns[at] for at in together)]) <= WIDTH
            for unit in [together] if stays_whole else [[at] for at in together]:
                if len(groups[-1]) > naming and _total([columns[at] for at in groups[-1] + unit]) > room:
                    groups.append(list(range(naming)))
                groups[-1] += unit
        return groups

    def lines_taken(text_room: float) -> int:
        groups = [_widened([whole[at] for at in group], text_room) for group in packed(text_room, WIDTH)]
        return sum(
            _FRAME_LINES + sum(map(max, zip(*map(_line_counts, columns), strict=True))) for columns in groups
        )

    text_room = min(_TEXT_WIDTHS, key=lines_taken)
    groups = min((packed(text_room, room) for room in range(WIDTH % 10 + 200, WIDTH + 1, 10)), key=len)
    return [_widened([whole[at] for at in group], text_room) for group in groups]


def _line_counts(column: Column) -> list[int]:
    """Roughly, for each cell."""
    return [math.ceil(cell.width / column.width) for cell in column.cells]


def _heading_width(heading: Heading, neighbours: int) -> float:
    def needed(text: str) -> float:
        word = max(map(text_width, text.split(" ")))
        return min(max(word, 1.2 * text_width(text) / _HEADING_LINES), _WIDEST_WORD)

    return max(needed(heading.label), needed(heading.group) / neighbours)


def _narrowed(column: Column, text_room: float) -> Column:
    return replace(column, width=min(column.width, text_room if column.heading.is_text else _WIDEST_FIGURES))


def _widened(whole: list[Column], text_room: float) -> list[Column]:
    """Wrapped text gets the room that is left."""
    tries = ([_narrowed(column, room) for column in whole] for room in range(WIDTH, int(text_room), -5))
    return next((one for one in tries if _total(one) <= WIDTH), [_narrowed(one, text_room) for one in whole])


def _total(columns: list[Column]) -> float:
    return sum(column.width + COLUMN_GAP for column in columns) - COLUMN_GAP


def _pieces(columns: list[Column], at: int) -> Iterator[tuple[list[Cell], float]]:
    """A line with its height. One that is too tall for a page goes on in further lines."""
    by_column = []
    for column in columns:
        cell = column.cells[at]
        lines = text_lines(cell.text, column.width) if cell.width > column.width else [cell.text]
        if len(lines) <= _LINES_IN_A_CELL:
            by_column.append([(cell, len(lines) + (bool(cell.notes) and cell.width > column.width))])
        else:
            runs = (
                lines[start : start + _LINES_IN_A_CELL] for start in range(0, len(lines), _LINES_IN_A_CELL)
            )
            by_column.append([(replace(cell, text="".join(run)), len(run)) for run in runs])
    for pieces in zip_longest(*by_column, fillvalue=(Cell(""), 1)):
        yield [cell for cell, _ in pieces], LINE_HEIGHT * max(count for _, count in pieces)


def _note_height(note: str) -> float:
    return LINE_HEIGHT * len(text_lines(f"00 {note}", WIDTH))


def _frame_height(part: Part) -> float:
    """Of all but the lines and their notes."""
    headings = max(len(text_lines(column.heading.label, column.width)) for column in part.columns)
    groups = max(len(text_lines(group, width)) for group, _, width in spans(part.columns))
    caption = len(text_lines(f"Table 00: {part.caption}", WIDTH * FONT_SIZE / _CAPTION_SIZE))
    table = (headings + groups) * LINE_HEIGHT + 4 * _RULE_HEIGHT
    return table + (caption + 1) * _CAPTION_LINE_HEIGHT + sum(map(_note_height, part.closing_notes))
