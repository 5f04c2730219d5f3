"""Who took part and what they sent, for organizers alone: the sheets hold addresses and hidden scores."""

from collections.abc import Callable, Sequence
from datetime import UTC, datetime
from typing import Any

from django.db.models import Count, Max

from leaderboard.exports.sheet import Provenance, Sheet
from sciboard.accounts.models import User
from sciboard.competitions.models import Competition
from sciboard.organizing.activity import team_submissions
from sciboard.submissions.fact_questions import questions_of
from sciboard.submissions.selection import select_runs
from sciboard.submissions.status import current_evaluation, score_shown_to, status_of, with_status_and_metrics
from sciboard.teams.models import Membership
from sciboard.teams.terms import current_acceptances


def teams_sheet(organizer: User, competition: Competition) -> Sheet:
    questions = list(competition.questions.all())
    teams = competition.teams.annotate(runs=Count("submissions"), last=Max("submissions__received_at"))
    lines = []
    for team in teams.order_by("pk").prefetch_related("memberships__user", "answers"):
        members, answers = team.memberships.all(), {one.question_id: one.text for one in team.answers.all()}
        lines.append(
            [
                *(team.pk, team.name, team.status, team.created_at, len(members)),
                "; ".join(one.full_name for one in members if one.full_name),
                "; ".join(dict.fromkeys(one.affiliation for one in members if one.affiliation)),
                "; ".join(one.user.email for one in members),
                *(team.runs, team.last, *(answers.get(question.pk) for question in questions)),
            ]
        )
    fields = [
        *("team_id", "team", "status", "registered_at", "members", "names", "affiliations", "emails"),
        *("submissions", "last_submission_at"),
        # Numbered, so that no question takes the name of another column.
        *(f"{number}. {question}" for number, question in enumerate(questions, 1)),
    ]
    return _sheet(competition, "Every team, with its registration answers.", fields, lines)


def members_sheet(organizer: User, competition: Competition) -> Sheet:
    members = Membership.objects.filter(competition=competition).select_related("team", "user")
    accepted = current_acceptances(competition, [one.user for one in members])
    lines = [
        [
            *(one.team_id, one.team.name, one.team.status, one.full_name, one.affiliation, one.user.email),
            *(one.joined_at, accepted[one.user_id].accepted_at if one.user_id in accepted else None),
        ]
        for one in sorted(members, key=lambda one: one.team_id)
    ]
    fields = ["team_id", "team", "status", "name", "affiliation", "email", "joined_at", "accepted_terms_at"]
    return _sheet(competition, "Every member of a team.", fields, lines)


def submissions_sheet(organizer: User, competition: Competition) -> Sheet:
    phases = competition.phases.filter(is_archived=False).select_related("split__track")
    counted = {pk for phase in phases for pk in select_runs(phase).counted}
    runs = with_status_and_metrics(team_submissions(competition).order_by("received_at", "pk"))
    runs = runs.prefetch_related("team", "uploaded_by", "evaluations__gold")
    scores = {run: score_shown_to(organizer, run) for run in runs}
    metrics = list(dict.fromkeys(name for score in scores.values() if score for name in score.metrics))
    questions = questions_of(competition)
    lines = []
    for run, score in scores.items():
        evaluation = current_evaluation(run)
        scored = (
            [score.part, evaluation.gold.number, evaluation.shown_signature, *map(score.metrics.get, metrics)]
            if score and evaluation
            else [None] * (3 + len(metrics))
        )
        lines.append(
            [
                *(run.pk, run.phase.slug, run.team_id, str(run.team), run.number, run.name, run.description),
                *(run.link, run.received_at, run.uploaded_by and run.uploaded_by.email, status_of(run)),
                *(run.pk in counted, run.hidden_reason, run.file_name, run.size, run.sha256, *scored),
                *(run.facts.get(question.key, "") for question in questions),
            ]
        )
    fields = [
        *("submission_id", "phase", "team_id", "team", "number", "name", "description", "link"),
        *("received_at", "uploaded_by", "status", "is_counted", "hidden_reason", "file_name", "size"),
        *("sha256", "part", "gold_version", "signature", *metrics),
        *(question.field for question in questions),
    ]
    return _sheet(competition, "Every submission of a team, also the failed and withdrawn.", fields, lines)


#: By the stem of the file's name.
SHEETS: dict[str, Callable[[User, Competition], Sheet]] = {
    "teams": teams_sheet,
    "members": members_sheet,
    "submissions": submissions_sheet,
}


def _sheet(
    competition: Competition, description: str, fields: list[str], lines: Sequence[Sequence[Any]]
) -> Sheet:
    """Records alone: these are lists to work with, and no tables to print."""
    return Sheet(
        provenance=Provenance(
            competition=competition.title,
            phase="",
            is_sample=competition.is_sample,
            part="",
            gold_version=None,
            signature="",
        ),
        description=description,
        headings=[],
        sections=[],
        sources=[],
        fields=fields,
        records=[dict(zip(fields, map(_plain, line), strict=True)) for line in lines],
    )


def _plain(value: object) -> object:
    return value.astimezone(UTC).isoformat(timespec="seconds") if isinstance(value, datetime) else value
