"""A reference row may answer a sample of the items, and is then scored on those alone."""

from sciboard.competitions.models import Part
from sciboard.competitions.parts import positions_in
from sciboard.submissions.models import ReferenceRow, Submission
from sciboard.submissions.stored import load_predictions
from scoring import Gold


def is_sampled(submission: Submission) -> bool:
    return (
        not submission.team_id
        and ReferenceRow._base_manager.filter(submission=submission, is_sample=True).exists()
    )


def scored_positions(submission: Submission, part: Part, gold: Gold) -> list[int]:
    """Where in `gold` the items behind its score on that part are."""
    positions = positions_in(part, submission.phase, gold)
    if not is_sampled(submission):
        return positions
    answers = load_predictions(submission).answers
    return [at for at in positions if gold.ids[at] in answers]
