"""What a team does with a run after uploading it."""

from django.core.exceptions import ValidationError
from django.core.validators import URLValidator
from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from sciboard.accounts.models import User
from sciboard.competitions.changes import refresh_boards
from sciboard.competitions.models import Phase
from sciboard.errors import Declined, NotAllowed
from sciboard.submissions.fact_questions import questions_of
from sciboard.submissions.facts import Facts, check_required, updated_facts
from sciboard.submissions.models import Evaluation, Submission
from sciboard.submissions.quota import is_late
from sciboard.submissions.refunds import refund
from sciboard.submissions.scheduling import drop_unfinished
from sciboard.submissions.status import status_of
from sciboard.teams.models import Team
from sciboard.teams.rules import team_of
from sciboard.text import clean_name, is_invisible, single_line

DESCRIPTION_LENGTH = 2000
LINK_LENGTH = 500


def clean_details(name: str = "", description: str = "", link: str = "") -> dict[str, str]:
    """The details as they are stored. Each may be empty."""
    return {
        "name": "" if is_invisible(name) else clean_name(name),
        "description": _clean_description(description),
        "link": _clean_link(link.strip()),
    }


@transaction.atomic
def describe(*, submission: Submission, name: str, description: str, link: str, facts: Facts) -> None:
    """Allowed at any time: a paper comes after the deadline."""
    questions = questions_of(submission.phase.competition)
    answers = updated_facts(questions, _locked_facts(submission), facts)
    check_required(questions, answers)
    _update(submission, facts=answers, **clean_details(name, description, link))


@transaction.atomic
def add_details(*, submission: Submission, facts: Facts, **details: str) -> bool:
    """Save those that are given, and keep the others. False if none is new."""
    new: dict[str, object] = {
        name: text for name, text in details.items() if text and text != getattr(submission, name)
    }
    if given := {key: text for key, text in facts.items() if not is_invisible(text)}:
        stored = _locked_facts(submission)
        if (answers := updated_facts(questions_of(submission.phase.competition), stored, given)) != stored:
            new["facts"] = answers
    if new:
        _update(submission, **new)
    return bool(new)


@transaction.atomic
def withdraw(*, submission: Submission, actor: User) -> None:
    """Take a run off the board for good. Only one without any score gives its quota back."""
    _lock_for_change(submission, actor)
    if submission.withdrawn_at:
        return
    evaluations = Evaluation.objects.filter(submission=submission)
    drop_unfinished(evaluations)
    if not evaluations.scored().exists():
        refund(Submission.objects.filter(pk=submission.pk))
    _update(submission, withdrawn_at=timezone.now(), is_primary=False)


@transaction.atomic
def pick_primary(*, submission: Submission, actor: User) -> None:
    _lock_for_change(submission, actor)
    if reason := why_not_primary(submission):
        raise Declined(reason)
    _runs_beside(submission).update(is_primary=False)
    _update(submission, is_primary=True)


def why_not_primary(submission: Submission) -> str | None:
    if submission.phase.selection != Phase.Selection.PRIMARY:
        return "Teams do not pick a primary run in this phase."
    status = "hidden" if submission.hidden_reason else status_of(submission)
    if status in {"hidden", "withdrawn", "failed"}:
        return f"A {status} run cannot be the primary run."
    return None


def why_settled(team: Team, phase: Phase) -> str | None:
    """Why the team can no longer change which run counts: it could choose with hindsight."""
    if is_late(team, phase, timezone.now()):
        return "The deadline has passed, so runs can no longer be withdrawn or picked."
    if phase.is_revealed and (phase.feedback == Phase.Feedback.BLIND or phase.public_percent):
        return "The final scores are revealed, so runs can no longer be withdrawn or picked."
    return None


def _lock_for_change(submission: Submission, actor: User) -> None:
    team = team_of(actor, submission.phase.competition)
    if team is None or team.pk != submission.team_id:
        raise NotAllowed("Only its own team can withdraw or pick a run.")
    if reason := why_settled(team, submission.phase):
        raise NotAllowed(reason)
    Team.objects.select_for_update(no_key=True).get(pk=team.pk)
    submission.refresh_from_db()


def _locked_facts(submission: Submission) -> Facts:
    facts: Facts = Submission.objects.select_for_update(no_key=True).get(pk=submission.pk).facts
    return facts


def _runs_beside(submission: Submission) -> QuerySet[Submission]:
    return Submission.objects.filter(phase=submission.phase_id, team=submission.team_id)


def _update(submission: Submission, **fields: object) -> None:
    Submission.objects.filter(pk=submission.pk).update(**fields)
    submission.refresh_from_db()
    refresh_boards(submission.phase.competition_id, team_id=submission.team_id)


def _clean_description(text: str) -> str:
    description = "\n".join(map(single_line, text.splitlines())).strip()
    if len(description) > DESCRIPTION_LENGTH:
        raise Declined(f"The description has {len(description)} characters. Keep it to {DESCRIPTION_LENGTH}.")
    return description


def _clean_link(link: str) -> str:
    if len(link) > LINK_LENGTH:
        raise Declined(f"The link has {len(link)} characters. Keep it to {LINK_LENGTH}.")
    if link and not (link.isprintable() and _is_web_address(link)):
        raise Declined("The link must be a web address that starts with https:// or http://.")
    return link


def _is_web_address(link: str) -> bool:
    try:
        URLValidator(schemes=["http", "https"])(link)
    except ValidationError:
        return False
    return True
