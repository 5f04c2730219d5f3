"""A chart as a PDF with its font embedded. It looks like `chart.svg`."""

import io
from threading import Lock

from reportlab.lib.colors import HexColor
from reportlab.pdfbase.pdfmetrics import registerFont
from reportlab.pdfbase.ttfonts import TTFont
from reportlab.pdfgen.canvas import Canvas

from leaderboard.charts.drawing import FONT_SIZE, PDF, Chart
from leaderboard.lettering import SANS, font_file

#: Gives a chart the width of a two-column paper's text, and letters of 8.4 pt.
_POINTS_IN_A_PIXEL = 0.7
_INK, _DATA, _GRID = "#1d1f23", "#1f5799", "#dddede"
#: By kind: colour, width and dashes.
_STROKES: dict[str, tuple[str, int, list[float]]] = {
    "data": (_DATA, 2, []),
    "grid": (_GRID, 1, []),
    "human": (_INK, 1, [6, 3]),
    "baseline": (_INK, 1, [1.5, 3]),
}
_DOT_RADIUS, _BASELINE_DROP = 3.5, 4

registerFont(TTFont(SANS, font_file(SANS)))
# All documents take their letters from the one open font, which has a single read position.
_font_in_use = Lock()


def as_pdf(chart: Chart) -> bytes:
    file = io.BytesIO()
    size = (chart.width or PDF.width) * _POINTS_IN_A_PIXEL, chart.height * _POINTS_IN_A_PIXEL
    with _font_in_use:
        canvas = Canvas(file, pagesize=size, invariant=True, initialFontName=SANS, initialFontSize=FONT_SIZE)
        canvas.setTitle(chart.title)
        canvas.setSubject(f"{chart.finding} {chart.caption}".strip())
        canvas.translate(0, size[1])
        canvas.scale(_POINTS_IN_A_PIXEL, _POINTS_IN_A_PIXEL)
        _draw(canvas, chart)
        canvas.save()
    return file.getvalue()


def _draw(canvas: Canvas, chart: Chart) -> None:
    unit = 1 if chart.width else PDF.pixels(1)
    for stroke in chart.strokes:
        colour, width, dashes = _STROKES[stroke.kind]
        canvas.setStrokeColor(HexColor(colour))
        canvas.setLineWidth(width)
        canvas.setDash(dashes)
        canvas.line(stroke.x1 * unit, -stroke.y1, stroke.x2 * unit, -stroke.y2)
    for tile in chart.tiles:
        canvas.setFillColor(HexColor(_DATA), alpha=tile.opacity)
        canvas.rect(tile.x * unit, -tile.y, tile.width * unit, -tile.height, stroke=0, fill=1)
    canvas.setFillColor(HexColor(_DATA), alpha=1)
    for x, y in chart.dots:
        canvas.circle(x * unit, -y, _DOT_RADIUS, stroke=0, fill=1)
    canvas.setFillColor(HexColor(_INK))
    write = {"start": canvas.drawString, "middle": canvas.drawCentredString, "end": canvas.drawRightString}
    for label in chart.labels:
        canvas.saveState()
        canvas.translate(label.x * unit, -label.y)
        canvas.rotate(90 * label.is_turned)
        write[label.anchor](0, -_BASELINE_DROP, label.text)
        canvas.restoreState()
