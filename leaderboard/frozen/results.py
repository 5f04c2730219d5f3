"""Freezing a phase's board into numbered results."""

from collections.abc import Collection
from dataclasses import dataclass, replace

from django.db import transaction

from leaderboard.cache import VersionedCache
from leaderboard.frozen.snapshots import Snapshot, from_stored, take_snapshot, to_stored
from leaderboard.models import Result
from leaderboard.movement import Move, moves
from sciboard.accounts.models import User, Viewer
from sciboard.competitions.changes import record_change
from sciboard.competitions.models import Part, Phase
from sciboard.competitions.rules import can_view_board, shown_part
from sciboard.errors import Declined
from sciboard.submissions.closing import failed_runs, unsettled
from sciboard.submissions.scheduling import reconcile
from sciboard.text import single_line

_outdated = VersionedCache[bool](capacity=1000)


@dataclass(frozen=True)
class Drift:
    """How the live board differs from a result. False if it does not."""

    #: Each fact's name, its frozen value and its live one.
    facts: list[tuple[str, object, object]]
    moves: list[Move]

    def __bool__(self) -> bool:
        return bool(self.facts or self.moves)


def results_shown_to(viewer: Viewer, phase: Phase) -> list[Result]:
    """Newest first. A result shows only while the live board would show figures of the same part."""
    if not can_view_board(viewer, phase):
        return []
    return list(phase.results.filter(part=shown_part(phase)).defer("snapshot"))


def obstacles_to_freezing(phase: Phase) -> list[str]:
    obstacles = list(unsettled(phase))
    if shown_part(phase) == Part.PUBLIC:
        obstacles.append(
            "The private part decides the final ranking, and is still hidden. Reveal the phase first."
        )
    return obstacles


def drift_from(result: Result, phase: Phase) -> Drift:
    return _drift(from_stored(result.snapshot), take_snapshot(phase))


def is_outdated(result: Result, phase: Phase) -> bool:
    return _outdated.get(result.pk, phase.competition.revision, lambda: bool(drift_from(result, phase)))


@transaction.atomic
def freeze(*, phase: Phase, reason: str = "", without: Collection[int] = (), actor: User | None) -> Result:
    """Make the phase's next result. `without` has to name every submission whose scoring failed."""
    if phase.split.gold_id:
        # It takes the split's lock, so no upload and no correction comes between the checks and the snapshot.
        reconcile(phase.split)
    phase = Phase.objects.get(pk=phase.pk)
    if obstacles := obstacles_to_freezing(phase):
        raise Declined(" ".join(obstacles))
    failed = tuple(evaluation.submission_id for evaluation in failed_runs(phase))
    if not set(failed) <= set(without):
        raise Declined("Some runs could not be scored. Retry each of them, or tick it to freeze without it.")
    snapshot, reason = replace(take_snapshot(phase), left_out=failed), single_line(reason)
    if not snapshot.rows:
        raise Declined("The board is empty, so there is nothing to freeze.")
    if last := phase.results.first():
        _check_may_follow(last, snapshot, reason)
    result = Result.objects.create(
        phase=phase,
        number=last.number + 1 if last else 1,
        reason=reason,
        part=snapshot.part,
        snapshot=to_stored(snapshot),
    )
    action = f"Froze result {result.number} of {phase}"
    record_change(phase.competition, actor=actor, action=f"{action}: {reason}" if reason else action)
    return result


def _check_may_follow(last: Result, snapshot: Snapshot, reason: str) -> None:
    if not _drift(from_stored(last.snapshot), snapshot):
        raise Declined(f"The board is the same as {last}, so there is nothing new to freeze.")
    if not reason:
        raise Declined(f"Say why this result supersedes {last}. Readers see the reason.")


def _drift(frozen: Snapshot, live: Snapshot) -> Drift:
    facts: list[tuple[str, object, object]] = [
        ("Gold version", frozen.gold_version, live.gold_version),
        ("Grader", frozen.signature, live.signature),
        ("Items", frozen.part.label, live.part.label),
        ("Ranked by", frozen.ranking_label, live.ranking_label),
    ]
    changes = moves(frozen.rows, live.rows, live.metric_named(live.ranking_metric))
    return Drift([fact for fact in facts if fact[1] != fact[2]], [move for move in changes if move.is_change])
