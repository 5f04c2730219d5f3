"""Who may see a submission."""

from sciboard.accounts.models import Viewer
from sciboard.competitions.rules import can_view_competition, can_view_gold, is_organizer
from sciboard.submissions.models import Submission
from sciboard.teams.rules import team_of


def can_view_submission(viewer: Viewer, submission: Submission) -> bool:
    """Its file, status and warnings, but not yet its scores."""
    competition = submission.phase.competition
    team = team_of(viewer, competition)
    if team is not None and team.pk == submission.team_id:
        return can_view_competition(viewer, competition)
    return is_organizer(viewer, competition)


def can_view_warnings(viewer: Viewer, submission: Submission) -> bool:
    """For a viewer who may see the run's scores. Warnings name items and quote answers."""
    return can_view_gold(viewer, submission.phase.split) or can_view_submission(viewer, submission)
