"""How far the rescoring for a pending correction has got."""

from dataclasses import dataclass

from django.db.models import Exists, OuterRef

from sciboard.competitions.models import Split
from sciboard.submissions.models import Evaluation, EvaluationQuerySet
from sciboard.submissions.selection import counted_on_split, select_runs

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
    pending = standing_evaluations(split, split.pending_gold_id).filter(
        Exists(live.filter(submission=OuterRef("submission"))), signature=split.benchmark.signature
    )
    # The total is counted last: it only grows, so a run scored meanwhile shows as waiting.
    failed = list(pending.failed())
    done = pending.scored().count()
    return Rescoring(total=live.count(), done=done, failed=failed)


def counted_runs_are_rescored(split: Split) -> bool:
    """Those that the boards rank, and the reference rows. It is enough for a first preview."""
    references = standing_evaluations(split, split.gold_id).scored().filter(submission__team=None)
    pending = standing_evaluations(split, split.pending_gold_id).scored().filter(signature=split.signature)
    on_boards = counted_on_split(split).union(references.values_list("submission", flat=True))
    return on_boards <= set(pending.values_list("submission", flat=True))


def obstacle_to_publishing(split: Split) -> str | None:
    """Why a row would vanish if the boards switched to the pending version now."""
    if split.signature != split.benchmark.signature:
        return GRADER_IS_CHANGING
    rescoring = rescoring_of(split)
    if rescoring.failed:
        return "Some runs could not be rescored. Retry them, hide them, or discard the correction."
    if rescoring.waiting:
        return f"Rescoring is under way: {rescoring.done:,} of {rescoring.total:,} runs are done."
    for phase in split.phases.all():
        if len(select_runs(phase, gold_id=split.pending_gold_id).counted) < len(select_runs(phase).counted):
            return f"The corrected items give no {phase.ranking_label}, by which {phase} ranks its teams."
    return None
