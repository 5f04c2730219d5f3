"""How far the rescoring for a pending correction has got."""

from collections.abc import Collection
from dataclasses import dataclass

from sciboard.competitions.models import Split
from sciboard.competitions.ranking_metric import why_unranked, why_verdicts_are_needed
from sciboard.submissions.models import Evaluation, EvaluationQuerySet
from sciboard.submissions.selection import select_runs

GRADER_IS_CHANGING = "The runs are being rescored by a new version of the grader. Wait until that is done."


@dataclass(frozen=True)
class Rescoring:
    """Of the runs that a board could show."""

    total: int
    done: int
    failed: list[Evaluation]

    @property
    def waiting(self) -> int:
        return self.total - self.done - len(self.failed)


def standing_evaluations(split: Split, gold_id: int | None) -> EvaluationQuerySet:
    """On one of the split's versions, of the runs that are neither withdrawn nor hidden."""
    return Evaluation.objects.filter(
        submission__phase__split=split,
        submission__withdrawn_at=None,
        submission__hidden_reason="",
        gold=gold_id,
    ).select_related("submission__team", "submission__phase")


def rescoring_of(split: Split) -> Rescoring:
    live = standing_evaluations(split, split.gold_id).scored().filter(signature=split.signature)
    pending = Evaluation.objects.filter(
        submission__in=live.values("submission"),
        gold=split.pending_gold_id,
        signature=split.benchmark.signature,
    )
    # The total is counted last: it only grows, so a run scored meanwhile shows as waiting.
    failed = list(pending.failed().select_related("submission__team", "submission__phase"))
    done = pending.scored().count()
    return Rescoring(total=live.count(), done=done, failed=failed)


def are_rescored(split: Split, submission_ids: Collection[int]) -> bool:
    pending = Evaluation.objects.scored().filter(gold=split.pending_gold_id, signature=split.signature)
    return pending.filter(submission__in=submission_ids).count() == len(submission_ids)


def obstacle_to_publishing(split: Split, rescoring: Rescoring | None = None) -> str | None:
    """Why a row would vanish if the boards switched to the pending version now."""
    if split.signature != split.benchmark.signature:
        return GRADER_IS_CHANGING
    if split.pending_gold and (reason := why_verdicts_are_needed(split, split.pending_gold)):
        return reason
    rescoring = rescoring or rescoring_of(split)
    if rescoring.failed:
        return "Some runs could not be rescored. Retry them, hide them, or discard the correction."
    if rescoring.waiting:
        return f"Rescoring is under way: {rescoring.done:,} of {rescoring.total:,} runs are done."
    for phase in split.phases.all():
        before, after = select_runs(phase), select_runs(phase, gold_id=split.pending_gold_id)
        if len(after.counted) < len(before.counted) or (before.has_values and not after.has_values):
            return f"The corrected items give no {phase.ranking_label}, by which {phase} ranks its teams."
        # A ranked run has shown the metric to be defined, but not on a private part.
        is_shown = after.has_values and not phase.public_percent
        if not is_shown and split.pending_gold and (reason := why_unranked(phase, split.pending_gold)):
            return f"With this correction, {reason}"
    return None
