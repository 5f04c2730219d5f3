"""Setting up the board across a competition's tracks."""

from collections.abc import Sequence

from django.db import transaction

from sciboard.accounts.models import User
from sciboard.competitions.changes import record_change
from sciboard.competitions.editing import assign, lock
from sciboard.competitions.models import Competition, OverallBoard, Phase
from sciboard.errors import Declined
from scoring.means import direction_conflict


def overall_phases(overall: OverallBoard) -> list[Phase]:
    """In the order of their tracks."""
    related = overall.phases.select_related("competition", "split__track", "split__gold")
    return list(related.prefetch_related("competition__organizers").order_by("split__track"))


@transaction.atomic
def set_overall_board(
    *, competition: Competition, phases: Sequence[Phase], actor: User | None, **fields: object
) -> OverallBoard:
    lock(competition)
    overall, is_new = OverallBoard.objects.get_or_create(competition=competition)
    changes, before = assign(overall, fields, allowed={"mean", "skipped"}), overall_phases(overall)
    overall.save()
    overall.phases.set(competition.phases.filter(pk__in=[phase.pk for phase in phases]))
    after = overall_phases(overall)
    if not 2 <= len({phase.split.track_id for phase in after}) == len(phases):
        raise Declined(
            "An overall board needs two of the competition’s tracks or more, with one phase of each."
        )
    _check(overall, after)
    if after != before:
        changes["phases"] = (", ".join(map(str, before)), ", ".join(map(str, after)))
    if changes:
        action = f"{'Added' if is_new else 'Changed'} the overall board"
        record_change(competition, actor=actor, action=action, changes=changes)
    return overall


@transaction.atomic
def remove_overall_board(*, competition: Competition, actor: User | None) -> None:
    lock(competition)
    if OverallBoard.objects.filter(competition=competition).delete()[0]:
        record_change(competition, actor=actor, action="Removed the overall board")


def check_overall_board_with(phase: Phase) -> None:
    """That the overall board still makes sense, if the phase ranks as this object says."""
    for overall in phase.overall_boards.all():
        try:
            _check(overall, [phase if one == phase else one for one in overall_phases(overall)])
        except Declined as reason:
            raise Declined(f"“{phase}” counts on the overall board. {reason}") from None


def _check(overall: OverallBoard, phases: Sequence[Phase]) -> None:
    metrics = {f"{phase.split.track} ({phase.ranking_label})": phase.ranking for phase in phases}
    by_score = overall.mean == OverallBoard.Mean.SCORE
    if by_score and (conflict := direction_conflict(metrics)):
        raise Declined(f"{conflict} Let the overall board go by mean rank.")
    is_zero_poor = by_score and all(metric.higher_is_better for metric in metrics.values())
    if overall.skipped == OverallBoard.Skipped.ZERO and not is_zero_poor:
        raise Declined(
            "Where lower is better, as with ranks and errors, a 0 would reward skipping a track. "
            "Choose another rule for a team that skips one."
        )
