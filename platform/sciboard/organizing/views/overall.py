"""Setting up and removing the board across tracks."""

from functools import partial

from django.http import HttpResponse

from sciboard.accounts.requests import SignedInRequest
from sciboard.competitions.models import Competition
from sciboard.competitions.overall import remove_overall_board, set_overall_board
from sciboard.organizing.forms.ranking import OverallForm
from sciboard.organizing.views.base import address, confirmation, form_page
from sciboard.web.forms import bind


def edit_overall(request: SignedInRequest, competition: Competition) -> HttpResponse:
    return form_page(
        request,
        competition,
        bind(OverallForm, request, competition=competition),
        partial(set_overall_board, competition=competition, actor=request.user),
        heading="Overall board",
        intro="One ranking across tracks. Choose the phase that counts in each. "
        "It is public only while the leaderboards of all those phases are.",
        submit="Save",
        done="The overall board is saved.",
        back=address("organize_phases", competition),
    )


def remove_overall(request: SignedInRequest, competition: Competition) -> HttpResponse:
    return confirmation(
        request,
        competition,
        partial(remove_overall_board, competition=competition, actor=request.user),
        heading="Remove the overall board",
        intro="The leaderboards of the phases stay as they are.",
        submit="Remove the overall board",
        done="The overall board is removed.",
        back=address("organize_phases", competition),
    )
