"""Charts as pictures. Every value that a question needs is printed beside its mark."""

import io
from functools import cache
from pathlib import Path
from random import Random

import numpy as np
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from PIL import Image

from sciboard.demo.samples.charts import BAR, COLOURS, LINE, PIE, ROWS, SCATTER, TABLE, Chart, DataPoint

_INK, _FAINT, _RULE = "#1f2933", "#66727f", "#dfe3e8"
_STEPS = np.arange(1, 9)


def save(chart: Chart, path: Path) -> None:
    """Write a PNG, or a JPEG if the name says so."""
    path.parent.mkdir(parents=True, exist_ok=True)
    if path.suffix == ".png":
        path.write_bytes(png(chart))
    else:
        Image.open(io.BytesIO(png(chart))).convert("RGB").save(path, quality=90)


@cache
def png(chart: Chart) -> bytes:
    canvas = FigureCanvasAgg(draw(chart))
    buffer = io.BytesIO()
    canvas.print_png(buffer, pil_kwargs={"compress_level": 3})  # type: ignore[no-untyped-call]
    return buffer.getvalue()


def draw(chart: Chart) -> Figure:
    figure = Figure(figsize=(6.4, 4.2), dpi=125)
    left = 0.18 if chart.kind == ROWS else 0.11
    axes = figure.add_axes((left, 0.14, 0.95 - left, 0.68))
    figure.text(0.04, 0.92, chart.title, size=14, weight="bold", color=_INK)
    figure.text(0.04, 0.865, "SAMPLE · made-up data for the SciBoard demo", size=8.5, color=_FAINT)
    axes.spines[["top", "right"]].set_visible(False)
    axes.spines[["left", "bottom"]].set_color(_FAINT)
    axes.tick_params(length=0, pad=6, labelcolor=_INK)
    axes.set_axisbelow(True)
    plots = {BAR: _bars, LINE: _lines, PIE: _pie, SCATTER: _points, ROWS: _rows, TABLE: _table}
    plots[chart.kind](axes, chart)
    return figure


def _bars(axes: Axes, chart: Chart) -> None:
    labels, values, colours = _columns(chart)
    axes.bar_label(axes.bar(labels, values, color=colours, width=0.62), padding=3, weight="bold", color=_INK)
    _percent_axes(axes, chart, chart.topic.subject.capitalize())


def _rows(axes: Axes, chart: Chart) -> None:
    labels, values, colours = _columns(chart)
    axes.bar_label(axes.barh(labels, values, color=colours, height=0.6), padding=4, weight="bold", color=_INK)
    axes.set(xlim=(0, 105), xlabel=_axis_label(chart))
    axes.invert_yaxis()
    axes.grid(axis="x", color=_RULE)


def _lines(axes: Axes, chart: Chart) -> None:
    random = Random(chart.number)
    for point in chart.points:
        rise = 1 - np.exp(-_STEPS * random.uniform(0.15, 0.7))
        curve = point.value * rise / rise[-1]
        axes.plot(_STEPS, curve, "o-", color=COLOURS[point.colour], linewidth=2, markersize=4)
        _annotate(axes, point, _STEPS[-1])
    axes.set(xlim=(0.6, 10.3), xticks=_STEPS)
    _percent_axes(axes, chart, chart.topic.time)


def _points(axes: Axes, chart: Chart) -> None:
    costs = Random(chart.number).sample(range(5, 46, 5), len(chart.points))
    _, values, colours = _columns(chart)
    axes.scatter(costs, values, s=130, c=colours, edgecolors="white")
    for point, cost in zip(chart.points, costs, strict=True):
        _annotate(axes, point, cost)
    axes.set_xlim(0, 59)
    _percent_axes(axes, chart, chart.topic.cost)


def _pie(axes: Axes, chart: Chart) -> None:
    labels, values, colours = _columns(chart)
    texts = [f"{label} {value}%" for label, value in zip(labels, values, strict=True)]
    edges = {"edgecolor": "white", "linewidth": 2}
    axes.set_position((0.1, 0.02, 0.8, 0.8))
    axes.pie(values, labels=texts, colors=colours, startangle=90, counterclock=False, wedgeprops=edges)


def _table(axes: Axes, chart: Chart) -> None:
    axes.set_axis_off()
    header = [chart.topic.subject.capitalize(), _axis_label(chart)]
    rows = [[point.label, str(point.value)] for point in chart.points]
    table = axes.table([header, *rows], cellLoc="center", loc="center", edges="horizontal")
    table.auto_set_font_size(False)
    table.scale(0.8, 2.6)
    for (row, _), cell in table.get_celld().items():
        cell.set_edgecolor(_RULE)
        cell.set_text_props(size=12, color=_INK, weight="normal" if row else "bold")


def _columns(chart: Chart) -> tuple[list[str], list[int], list[str]]:
    return (
        [point.label for point in chart.points],
        [point.value for point in chart.points],
        [COLOURS[point.colour] for point in chart.points],
    )


def _annotate(axes: Axes, point: DataPoint, x: float) -> None:
    text = f"{point.label} {point.value}"
    axes.annotate(text, (x, point.value), (9, 0), textcoords="offset points", va="center", size=9, color=_INK)


def _percent_axes(axes: Axes, chart: Chart, x_label: str) -> None:
    axes.set(ylim=(0, 105), xlabel=x_label, ylabel=_axis_label(chart))
    axes.grid(axis="y", color=_RULE)


def _axis_label(chart: Chart) -> str:
    return f"{chart.topic.measure.capitalize()} (%)"
