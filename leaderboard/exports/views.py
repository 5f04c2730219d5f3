"""Downloads of tables and archives."""

from django.http import Http404, HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404
from django.utils.text import slugify

from leaderboard.charts.errors import error_chart
from leaderboard.charts.files import MEDIA, chart_download
from leaderboard.exports.archive_job import archive_download
from leaderboard.exports.board_sheets import board_sheet, result_sheet
from leaderboard.exports.formats import FORMATS
from leaderboard.exports.overall_sheet import overall_sheet
from leaderboard.exports.run_sheets import run_sheet
from leaderboard.exports.sheet import Sheet
from leaderboard.exports.systems_sheet import systems_sheet
from leaderboard.frozen.results import results_shown_to
from leaderboard.models import Result
from leaderboard.overall.lookup import find_overall, overall_in_view
from leaderboard.rules import can_view_archive
from leaderboard.runs.lookup import find_run
from leaderboard.slices import breakdown_table
from leaderboard.viewing import board_in_view
from sciboard.competitions.lookup import find_competition, find_phase
from sciboard.jobs.downloads import download_response
from sciboard.studies.error_analysis import distribution_shown_to
from sciboard.web.downloads import attachment


def board_file(request: HttpRequest, slug: str, phase_slug: str, suffix: str) -> HttpResponse:
    """The board under the parameters of its page, or with `?breakdown=`, its rows by categories."""
    phase = find_phase(request.user, slug, phase_slug)
    if breakdown := request.GET.get("breakdown"):
        board, view, search = breakdown_table(request.user, phase, breakdown), breakdown, ""
    else:
        board = board_in_view(request.user, phase, request.GET)
        view, search = request.GET.get("slice", ""), request.GET.get("q", "").strip()
    sheet = board_sheet(phase, board, search) if board else None
    return sheet_download(sheet, f"{slug} {phase_slug} {view}", suffix)


def systems_file(request: HttpRequest, slug: str, phase_slug: str, suffix: str) -> HttpResponse:
    """The runs that the board shows under the parameters of its page, with their fact sheets."""
    phase = find_phase(request.user, slug, phase_slug)
    board = board_in_view(request.user, phase, request.GET)
    sheet = systems_sheet(phase, board, request.GET.get("q", "").strip()) if board else None
    return sheet_download(sheet, f"{slug} {phase_slug} systems", suffix)


def overall_file(request: HttpRequest, slug: str, suffix: str) -> HttpResponse:
    overall = find_overall(request.user, slug)
    board = overall_in_view(request.user, overall, request.GET)
    sheet = overall_sheet(overall, board, request.GET.get("q", "").strip()) if board else None
    return sheet_download(sheet, f"{slug} overall", suffix)


def result_file(request: HttpRequest, pk: int, suffix: str) -> HttpResponse:
    result = get_object_or_404(Result, pk=pk)
    phase = find_phase(request.user, result.phase.competition.slug, result.phase.slug)
    if result not in results_shown_to(request.user, phase):
        raise Http404
    name = f"{phase.competition.slug} {phase.slug} result {result.number}"
    return sheet_download(result_sheet(request.user, result), name, suffix)


def run_file(request: HttpRequest, pk: int, suffix: str) -> HttpResponse:
    """One run over the categories of `?breakdown=`, or the chart of its error analysis `?errors=`."""
    run = find_run(request.user, pk, result=request.GET.get("result", ""))
    if suffix in MEDIA:
        study = next(
            (one for one in run.submission.studies.all() if str(one.pk) == request.GET.get("errors")), None
        )
        if not study or not (errors := distribution_shown_to(request.user, study)):
            raise Http404
        return chart_download(error_chart(errors, MEDIA[suffix]), f"run {pk} errors", suffix)
    breakdown = request.GET.get("breakdown", "")
    return sheet_download(run_sheet(request.user, run, breakdown), f"run {pk} {breakdown}", suffix)


def archive_file(request: HttpRequest, slug: str) -> HttpResponseBase:
    competition = find_competition(request.user, slug)
    if not can_view_archive(request.user, competition):
        raise Http404
    download = archive_download(request, competition)
    return download_response(download, download.title, "application/zip")


def sheet_download(sheet: Sheet | None, name: str, suffix: str) -> HttpResponse:
    if sheet is None or suffix not in FORMATS:
        raise Http404
    chosen = FORMATS[suffix]
    return attachment(f"{slugify(name.replace(':', ' '))}.{suffix}", chosen.content_type, chosen.write(sheet))
