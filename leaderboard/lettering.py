"""How much room a text takes, by the fonts that come with matplotlib."""

import logging
import re
import unicodedata
from collections.abc import Callable
from functools import cache
from importlib.metadata import distribution

SANS, SERIF, COMPUTER_MODERN = "DejaVuSans", "DejaVuSerif", "cmr10"
#: In em. Enough for a Chinese character or an emoji, which a browser takes from another font.
_MISSING_WIDTH = 1.3

# It warns of the dates in cmr10.
logging.getLogger("fontTools").setLevel(logging.ERROR)


def font_file(font: str) -> str:
    return str(distribution("matplotlib").locate_file(f"matplotlib/mpl-data/fonts/ttf/{font}.ttf"))


@cache
def _widths(font: str) -> dict[str, float]:
    from fontTools.ttLib import TTFont

    with TTFont(font_file(font)) as file:
        advances, em = file["hmtx"], file["head"].unitsPerEm
        return {chr(code): advances[glyph][0] / em for code, glyph in file.getBestCmap().items()}


def ems(text: str, font: str) -> float:
    widths = _widths(font)
    return sum(widths.get(char, _MISSING_WIDTH) for char in text)


def printable(text: str, font: str) -> str:
    """With the code point for a character that the font lacks, or that would print in the wrong order."""
    widths = _widths(font)
    return "".join(
        char
        if char in widths and unicodedata.bidirectional(char) not in {"R", "AL"}
        else f"[U+{ord(char):04X}]"
        for char in text
    )


def wrapped(text: str, room: float, width_of: Callable[[str], float]) -> list[str]:
    """Lines that add up to the text again. A word is broken only if it is wider than a line."""
    lines, used = [""], 0.0
    for word in re.findall(r"\S+\s*", text):
        pieces = [word] if width_of(word.rstrip()) <= room else re.findall(r"\[U\+\w{4,6}\]\s*|\S\s*", word)
        for piece in pieces:
            if lines[-1] and used + width_of(piece.rstrip()) > room:
                lines.append("")
                used = 0
            lines[-1] += piece
            used += width_of(piece)
    return lines
