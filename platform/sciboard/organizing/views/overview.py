from django.contrib.auth.decorators import login_required
from django.http import HttpResponse
from django.shortcuts import render

from sciboard.competitions.lookup import find_organized
from sciboard.web.requests import SignedInRequest


@login_required
def home(request: SignedInRequest) -> HttpResponse:
    return render(request, "organizing/home.html", {"competitions": request.user.organized.all()})


@login_required
def dashboard(request: SignedInRequest, slug: str) -> HttpResponse:
    return render(request, "organizing/base.html", {"competition": find_organized(request.user, slug)})
