"""Giving back the quota of a run that ends without a score."""

from django.contrib.auth.models import AnonymousUser
from django.db.models import QuerySet

from sciboard.competitions.rules import can_view_own_scores
from sciboard.submissions.models import Submission


def refund(runs: QuerySet[Submission]) -> None:
    """Not where the team could see early metrics, or it could probe the gold without limit.

    Call it once their scoring jobs have ended or are deleted, after which none gets any.
    """
    for run in runs.select_related("phase"):
        # A team's members are no organizers, and so get the same answer as this viewer.
        if not (run.had_early_metrics and can_view_own_scores(AnonymousUser(), run.phase)):
            Submission.objects.filter(pk=run.pk).update(charge=Submission.Charge.FREE)
