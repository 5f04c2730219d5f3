"""Runs and jobs that have failed. No mail quotes an error, whose text can hold gold."""

from collections import Counter, defaultdict
from datetime import timedelta

from django.db import transaction
from django.db.models import F
from django.urls import reverse

from sciboard.accounts.models import User
from sciboard.competitions.models import Competition
from sciboard.competitions.rules import competition_scope
from sciboard.jobs.models import Job
from sciboard.mail.jobs import deliver
from sciboard.mail.marks import marked, put_mark
from sciboard.mail.models import Topic
from sciboard.mail.notifying import Notification, notify
from sciboard.notifications.news import claim, earliest_news, untold
from sciboard.submissions.models import Evaluation
from sciboard.teams.models import Team
from sciboard.teams.notifying import listed, notify_organizers, notify_teams
from sciboard.text import isolated, single_line
from sciboard.web.addresses import site_url

#: Between two mails about one competition's jobs. What fails meanwhile goes into the next.
_PAUSE_MINUTES = 15
_PAUSED = "paused"


def tell_failed_runs() -> None:
    """Only what the run's page shows as failed, so never its scoring on a pending correction."""
    failed = Evaluation.objects.failed().filter(
        job__finished_at__gt=earliest_news(),
        gold=F("gold__split__gold"),
        signature=F("gold__split__signature"),
        submission__withdrawn_at=None,
        submission__team__isnull=False,
    )
    related = failed.select_related("submission__team__competition", "submission__phase")
    by_team: dict[Team, dict[str, Evaluation]] = defaultdict(dict)
    for name, evaluation in untold(Topic.RUN_FAILED, {str(one.pk): one for one in related}).items():
        if team := evaluation.submission.team:
            by_team[team][name] = evaluation
    for team, news in by_team.items():
        with transaction.atomic():
            if runs := claim(Topic.RUN_FAILED, news):
                subject = f"{'A run' if len(runs) == 1 else f'{len(runs):,} runs'} could not be scored"
                body = f"{subject} for your team “{isolated(team)}”:\n\n{listed(map(_failed_run, runs))}"
                notify_teams(Topic.RUN_FAILED, team.competition, subject, {team.pk: body})


def tell_failed_jobs() -> None:
    """Not those that send mail: the mail about them would fail too, and so on without end."""
    failed = Job.objects.filter(state=Job.State.FAILED, finished_at__gt=earliest_news())
    # A download that is built again every hour keeps its identity, and is told once.
    jobs = {job.identity or f"{job.pk} {job.finished_at}": job for job in failed.exclude(kind=deliver.name)}
    if not (jobs := untold(Topic.JOB_FAILED, jobs)):
        return
    of_run = dict(
        Evaluation.objects.filter(job__in=failed).values_list("job", "gold__split__track__competition")
    )
    competitions = {competition_scope(one.pk): one for one in Competition.objects.all()}
    by_audience: dict[Competition | User, dict[str, Job]] = defaultdict(dict)
    for name, job in jobs.items():
        scope = competition_scope(of_run[job.pk]) if job.pk in of_run else job.scope
        if audience := competitions.get(scope) if scope else job.owner:
            by_audience[audience][name] = job
    paused = marked(_PAUSED)
    for audience, news in by_audience.items():
        if (name := f"{audience._meta.model_name} {audience.pk}") not in paused:
            with transaction.atomic():
                if put_mark(_PAUSED, name, timedelta(minutes=_PAUSE_MINUTES)):
                    _tell_jobs(audience, claim(Topic.JOB_FAILED, news))


def _tell_jobs(audience: Competition | User, jobs: list[Job]) -> None:
    """A job that belongs to no competition yet, such as an import, is told to its owner."""
    if not jobs:
        return
    subject = "A job has failed" if len(jobs) == 1 else f"{len(jobs):,} jobs have failed"
    titles = Counter(isolated(single_line(job.title)) for job in jobs)
    lines = listed(title if count == 1 else f"{title} ({count:,} times)" for title, count in titles.items())
    path = (
        jobs[-1].get_absolute_url()
        if isinstance(audience, User)
        else reverse("organize", args=[audience.slug])
    )
    body = (
        f"{subject}:\n\n{lines}\n\nSee why, and retry: {site_url(path)}\n\n"
        f"Further failures are gathered into one mail every {_PAUSE_MINUTES} minutes."
    )
    if isinstance(audience, User):
        notify(Topic.JOB_FAILED, [Notification(audience, subject, body)], scope="")
    else:
        notify_organizers(Topic.JOB_FAILED, audience, subject, body)


def _failed_run(evaluation: Evaluation) -> str:
    run = evaluation.submission
    link = site_url(reverse("submission", args=[run.pk]))
    return f"Run {run.number} in {isolated(run.phase)}. {evaluation.error}\n  {link}"
