"""A chart as a file."""

from django.http import HttpResponse
from django.template.loader import render_to_string
from django.utils.text import slugify

from leaderboard.charts.drawing import PDF, SVG, Chart
from sciboard.web.downloads import attachment

#: By suffix, what to draw a chart for.
MEDIA = {"svg": SVG, "pdf": PDF}
_CONTENT_TYPES = {"svg": "image/svg+xml; charset=utf-8", "pdf": "application/pdf"}


def chart_bytes(chart: Chart, suffix: str) -> bytes:
    if suffix == "svg":
        context = {"chart": chart, "file_width": SVG.width}
        return render_to_string("leaderboard/charts/chart.svg", context).encode()
    # Most web processes never need ReportLab.
    from leaderboard.charts.pdf import as_pdf

    return as_pdf(chart)


def chart_download(chart: Chart, name: str, suffix: str) -> HttpResponse:
    return attachment(f"{slugify(name)}.{suffix}", _CONTENT_TYPES[suffix], chart_bytes(chart, suffix))
