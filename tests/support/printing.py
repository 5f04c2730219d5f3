"""Compiling LaTeX, and measuring what a PDF really holds."""

import re
import shutil
import subprocess
from itertools import combinations, groupby
from xml.etree import ElementTree

from tests.needs import lacking


def compiled(folder, source, engine="pdflatex"):
    if not shutil.which(engine):
        lacking(f"{engine} is not installed")
    if (
        engine == "lualatex"
        and subprocess.run(["kpsewhich", "luaotfload.sty"], capture_output=True).returncode
    ):
        lacking("texlive-luatex is not installed")
    (folder / "main.tex").write_text(source)
    (folder / "main.aux").unlink(missing_ok=True)
    latex = [engine, "-halt-on-error", "-interaction=nonstopmode", "-no-shell-escape", "main"]
    log = subprocess.run(latex, cwd=folder, capture_output=True, errors="replace", check=False).stdout
    log += (folder / "main.log").read_text(errors="replace")
    assert "Output written" in log, log[-3000:]
    assert re.findall(".*(?:Overfull|too large|Missing character).*", log) == []
    return folder / "main.pdf"


def _read(pdf, form):
    if not shutil.which("mutool"):
        lacking("mutool is not installed")
    return subprocess.check_output(["mutool", "draw", "-q", "-F", form, pdf], text=True)


def printed_text(pdf):
    return " ".join(_read(pdf, "text").split())


def _box(chars):
    corners = [float(number) for char in chars for number in char.get("quad").split()]
    xs, ys = corners[::2], corners[1::2]
    return "".join(char.get("c") for char in chars), min(xs), min(ys), max(xs), max(ys)


def printed_pages(pdf):
    """Each page's width, height, smallest letter, and the text and box of each word."""
    for page in ElementTree.fromstring(_read(pdf, "stext")):
        words = [
            _box(list(chars))
            for line in page.iter("line")
            for is_space, chars in groupby(line.iter("char"), lambda char: char.get("c") == " ")
            if not is_space
        ]
        smallest = min(float(font.get("size")) for font in page.iter("font"))
        yield float(page.get("width")), float(page.get("height")), smallest, words


def assert_inside(width, height, boxes, margin=0):
    assert boxes
    for text, left, top, right, bottom in boxes:
        assert margin <= left < right <= width - margin and margin <= top < bottom <= height - margin, (
            text,
            left,
            top,
            right,
            bottom,
        )


def assert_apart(boxes):
    """Boxes include the space above and below the letters, so half a unit of it may be shared."""
    for one, other in combinations(boxes, 2):
        across = min(one[3], other[3]) - max(one[1], other[1])
        down = min(one[4], other[4]) - max(one[2], other[2])
        assert min(across, down) <= 0.5, (one, other)


def assert_legible(pdf, margin=0):
    for width, height, smallest, words in printed_pages(pdf):
        assert smallest >= 7
        assert_inside(width, height, words, margin)
