"""Pages that start a job, and then follow it."""

from collections.abc import Callable
from typing import Any, TypeVar

from django import forms
from django.contrib import messages
from django.http import HttpResponse, HttpResponseNotAllowed
from django.shortcuts import redirect, render
from django.utils.http import urlencode

from sciboard.accounts.requests import SignedInRequest
from sciboard.jobs.downloads import order
from sciboard.jobs.models import Job
from sciboard.jobs.views import find_job
from sciboard.web.forms import bind, errors_shown_on

AnyForm = TypeVar("AnyForm", bound=forms.Form)


def upload_page(
    request: SignedInRequest,
    template: str,
    form_class: Callable[..., AnyForm],
    start: Callable[[AnyForm], Job],
    **context: Any,
) -> HttpResponse:
    """A form whose files a job reads. It shows the job until that is done, and then leads to what it made.

    What was typed travels in the address, so that the form has it again if the job refuses a file.
    """
    form = bind(form_class, request, initial=request.GET.dict())
    if form.is_valid():
        with errors_shown_on(form):
            typed = {name: request.POST[name] for name in form.fields if request.POST.get(name)}
            return redirect(f"{request.path}?{urlencode({**typed, 'job': str(start(form).key)})}")
    job = find_job(request, request.GET["job"]) if "job" in request.GET and not form.is_bound else None
    if job and job.state == Job.State.DONE and "url" in job.result:
        return outcome_page(request, job)
    return render(request, template, {"form": form, "job": job, **context})


def outcome_page(request: SignedInRequest, job: Job) -> HttpResponse:
    """Leads to what a job has made, with its message and warnings."""
    messages.success(request, job.result["message"])
    for warning in job.result.get("warnings", ()):
        messages.warning(request, warning)
    return redirect(job.result["url"])


def order_download(request: SignedInRequest, download: Job) -> HttpResponse:
    """For a button that builds a file. The job's page then offers it."""
    if request.method != "POST":
        return HttpResponseNotAllowed(["POST"])
    return redirect(order(download, owner=request.user))
