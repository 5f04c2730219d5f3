from django.http import Http404, HttpResponse

from leaderboard.exports.participation_sheets import SHEETS
from leaderboard.exports.views import sheet_download
from sciboard.accounts.requests import SignedInRequest
from sciboard.competitions.models import Competition


def export(request: SignedInRequest, competition: Competition, sheet: str, suffix: str) -> HttpResponse:
    if sheet not in SHEETS or suffix not in {"csv", "json"}:
        raise Http404
    return sheet_download(SHEETS[sheet](request.user, competition), f"{competition.slug} {sheet}", suffix)
