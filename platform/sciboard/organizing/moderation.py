"""What organizers do to teams and their runs."""

from collections.abc import Iterable
from datetime import datetime

from django.db import transaction

from sciboard.accounts.models import User
from sciboard.competitions.changes import record_change
from sciboard.competitions.editing import assign, lock
from sciboard.competitions.exposure import check_phase_exposure
from sciboard.competitions.models import Competition, Phase
from sciboard.competitions.phases import check_time
from sciboard.competitions.rules import competition_scope
from sciboard.errors import Declined
from sciboard.jobs.models import Job
from sciboard.mail.sending import Letter, send_mail
from sciboard.notifications.approvals import tell_approval
from sciboard.submissions import scheduling
from sciboard.submissions.intake import Upload, accept, drafted
from sciboard.submissions.models import Evaluation, Submission
from sciboard.teams.models import Grant, Team
from sciboard.teams.notifying import teams_taking_part
from sciboard.text import single_line


@transaction.atomic
def activate_team(*, team: Team, actor: User | None) -> None:
    """Approve a waiting team, or let a disqualified one back in."""
    verb = "Approved" if team.status == Team.Status.PENDING else "Activated"
    _set_status(team, Team.Status.ACTIVE, actor, f"{verb} the team {team}")
    if team.status == Team.Status.PENDING:
        tell_approval(team)


@transaction.atomic
def disqualify_team(*, team: Team, reason: str, actor: User | None) -> None:
    _set_status(team, Team.Status.DISQUALIFIED, actor, f"Disqualified the team {team}: {_stated(reason)}")


@transaction.atomic
def set_grant(
    *, team: Team, phase: Phase, extra_submissions: int, closes_at: datetime | None, actor: User | None
) -> None:
    """Replace what the team is granted in the phase."""
    check_time("The deadline", closes_at)
    lock(phase.competition)
    phase = Phase.objects.get(pk=phase.pk)
    grant, _ = Grant.objects.get_or_create(team=team, phase=phase)
    fields = {"extra_submissions": extra_submissions, "closes_at": closes_at}
    if not (changes := assign(grant, fields, allowed=fields)):
        return
    grant.save(update_fields=changes)
    if closes_at and "closes_at" in changes:
        _check_later_deadline(phase, closes_at)
    action = f"Changed what the team {team} is granted in {phase}"
    record_change(phase.competition, actor=actor, action=action, changes=changes)


def upload_for_team(*, team: Team, phase: Phase, upload: Upload) -> Submission:
    """Free of quota and deadline."""
    if phase.is_archived:
        raise Declined(f"“{phase}” holds published results and takes no uploads.")
    with drafted(phase=phase, team=team, upload=upload) as submission:
        accept(submission, charge=Submission.Charge.FREE)
        if phase.state == "upcoming":
            # Its opening may be all that keeps it from exposing another phase.
            check_phase_exposure(phase)
        record_change(phase.competition, actor=upload.by, action=f"Uploaded {_named(submission)}")
    return submission


def hide_run(*, submission: Submission, reason: str, actor: User | None) -> None:
    _set_hidden_reason(submission, _stated(reason), actor, f"Hid {_named(submission)}")


def show_run(*, submission: Submission, actor: User | None) -> None:
    _set_hidden_reason(submission, "", actor, f"Showed {_named(submission)} again")


@transaction.atomic
def retry_evaluation(*, evaluation: Evaluation, actor: User | None) -> None:
    if not scheduling.retry(evaluation):
        raise Declined("This run is no longer failed: it has been retried already.")
    submission = evaluation.submission
    record_change(submission.phase.competition, actor=actor, action=f"Retried {_named(submission)}")


def retry_within_quota(*, evaluations: Iterable[Evaluation], actor: User | None) -> int:
    """Returns how many. A run whose refund is spent stays failed, or an outage would lift the quota."""
    due = [evaluation for evaluation in evaluations if not _is_replaced(evaluation)]
    for evaluation in due:
        retry_evaluation(evaluation=evaluation, actor=actor)
    return len(due)


def team_addresses(competition: Competition) -> list[str]:
    """Of the members of every team that is not disqualified."""
    members = User.objects.filter(memberships__team__in=teams_taking_part(competition), is_active=True)
    return list(members.order_by("email").values_list("email", flat=True))


@transaction.atomic
def mail_teams(*, competition: Competition, subject: str, body: str, actor: User) -> Job:
    addresses = team_addresses(competition)
    changes = {"subject": (None, subject), "message": (None, body), "recipients": (None, len(addresses))}
    record_change(competition, actor=actor, action="Mailed all teams", changes=changes)
    letters = [Letter(address, f"[{competition}] {subject}", body, actor.email) for address in addresses]
    return send_mail(
        letters, title=f"Mail to all teams: {subject}", scope=competition_scope(competition.pk), owner=actor
    )


def _is_replaced(failure: Evaluation) -> bool:
    run, phase = failure.submission, failure.submission.phase
    has_quota = phase.daily_quota is not None or phase.total_quota is not None
    if failure.is_rescoring or run.team is None or not has_quota or run.charge != Submission.Charge.FREE:
        return False
    return run.team.submissions.filter(phase=phase, received_at__gt=failure.job.finished_at).exists()


def _set_status(team: Team, status: Team.Status, actor: User | None, action: str) -> None:
    if not Team.objects.filter(pk=team.pk).exclude(status=status).update(status=status):
        raise Declined(f"The team {team} is {status} already.")
    record_change(team.competition, actor=actor, action=action, changes={"status": (team.status, status)})


@transaction.atomic
def _set_hidden_reason(submission: Submission, reason: str, actor: User | None, action: str) -> None:
    if Submission.objects.filter(pk=submission.pk).exclude(hidden_reason=reason).update(hidden_reason=reason):
        changes = {"hidden_reason": (submission.hidden_reason, reason)}
        record_change(submission.phase.competition, actor=actor, action=action, changes=changes)


def _check_later_deadline(phase: Phase, closes_at: datetime) -> None:
    if phase.closes_at is None:
        raise Declined(f"“{phase}” has no deadline to extend.")
    if closes_at <= phase.closes_at:
        raise Declined(f"A team's deadline must be later than that of “{phase}”.")
    check_phase_exposure(phase)


def _stated(reason: str) -> str:
    if not (line := single_line(reason)):
        raise Declined("Give a reason.")
    return line


def _named(submission: Submission) -> str:
    return f"run {submission.number} of {submission.team or 'a reference row'} in {submission.phase}"
