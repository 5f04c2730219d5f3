from sciboard.submissions.models.arrival import Arrival
from sciboard.submissions.models.correction import Correction
from sciboard.submissions.models.evaluation import Evaluation, EvaluationQuerySet, ItemResults, Score
from sciboard.submissions.models.fact_sheet import FactSheet
from sciboard.submissions.models.reference_rows import ReferenceRow, ReportedTeam, Respondent, RespondentScore
from sciboard.submissions.models.submission import Submission, UploaderMark

__all__ = [
    "Arrival",
    "Correction",
    "Evaluation",
    "EvaluationQuerySet",
    "FactSheet",
    "ItemResults",
    "ReferenceRow",
    "ReportedTeam",
    "Respondent",
    "RespondentScore",
    "Score",
    "Submission",
    "UploaderMark",
]
