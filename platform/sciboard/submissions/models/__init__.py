from sciboard.submissions.models.evaluation import Evaluation, ItemResults, Lane, Score, Worker
from sciboard.submissions.models.rows import ReferenceRow, ReportedTeam
from sciboard.submissions.models.submission import Submission

__all__ = [
    "Evaluation",
    "ItemResults",
    "Lane",
    "ReferenceRow",
    "ReportedTeam",
    "Score",
    "Submission",
    "Worker",
]
