from django.http import HttpResponse

from leaderboard.exports.archive_job import archive_download
from sciboard.accounts.requests import SignedInRequest
from sciboard.competitions.models import Competition
from sciboard.organizing.views.following import order_download


def build_archive(request: SignedInRequest, competition: Competition) -> HttpResponse:
    return order_download(request, archive_download(request, competition))
