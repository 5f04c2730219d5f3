"""Following a job, and its Cancel and Retry buttons. `jobs/job.html` is the component that shows one."""

from uuid import UUID

from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from sciboard.jobs import queueing
from sciboard.jobs.downloads import built_file
from sciboard.jobs.models import Job
from sciboard.jobs.rules import job_with_key
from sciboard.web.errors import error_response
from sciboard.web.requests import next_url


def show_on_next_page(request: HttpRequest, job: Job) -> None:
    """`base.html` shows the job in place of this message."""
    messages.info(request, str(job.key), extra_tags="job")


@never_cache
def job_page(request: HttpRequest, key: UUID) -> HttpResponse:
    """For htmx, the component alone. With `?reload`, the page around it is loaded again once the job ends."""
    job, reloads = find_job(request, key), "reload" in request.GET
    if not request.headers.get("HX-Request"):
        return render(request, "jobs/page.html", {"job": job})
    response = render(request, "jobs/job.html", {"job": job, "reloads": reloads, "back": next_url(request)})
    if reloads and not job.is_unfinished:
        response["HX-Refresh"] = "true"
    return response


@never_cache
def job_file(request: HttpRequest, key: UUID) -> HttpResponseBase:
    job = find_job(request, key)
    return built_file(job, job.title) or error_response(request, 404, "This file is gone. Build it again.")


@require_POST
def cancel(request: HttpRequest, key: UUID) -> HttpResponse:
    job = find_job(request, key)
    if not queueing.cancel(job):
        messages.warning(request, "It had ended before it could be cancelled.")
    return redirect(next_url(request) or job)


@require_POST
def retry(request: HttpRequest, key: UUID) -> HttpResponse:
    job = find_job(request, key)
    # The audit log names a job's owner for what it does.
    queueing.retry(job, owner_id=request.user.pk)
    return redirect(next_url(request) or job)


def find_job(request: HttpRequest, key: UUID | str) -> Job:
    if job := job_with_key(key, request.user):
        return job
    raise Http404
