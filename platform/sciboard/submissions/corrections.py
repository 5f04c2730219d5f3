"""Changing a split's gold or verdicts: propose a version, let workers rescore, then publish or discard it."""

from collections import Counter
from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import NamedTuple

from django.db import transaction
from django.db.models import Exists, OuterRef

from sciboard.accounts.models import User
from sciboard.competitions.changes import record_change
from sciboard.competitions.editing import lock
from sciboard.competitions.exposure import check_phase_exposure
from sciboard.competitions.fixed_verdicts import attach_verdicts, save_verdicts
from sciboard.competitions.gold import (
    add_gold_version,
    current_gold,
    current_version,
    draft_gold,
    draft_version,
    gold_state,
    items_by_id,
    stored_gold,
    with_same_items,
)
from sciboard.competitions.gold_checks import check_answers
from sciboard.competitions.gold_edits import (
    Edit,
    apply_edits,
    differences,
    with_absent_fields,
    with_regrouping_warning,
)
from sciboard.competitions.models import GoldVersion, Split
from sciboard.competitions.preparing import queue_preparation
from sciboard.competitions.ranking_metric import why_verdicts_are_needed
from sciboard.config.storage import NewFiles, new_files
from sciboard.errors import Declined
from sciboard.submissions.discarding import drop_version
from sciboard.submissions.models import Correction, Evaluation, EvaluationQuerySet
from sciboard.submissions.moved_scores import tell_moved_scores
from sciboard.submissions.rescoring import obstacle_to_publishing
from sciboard.submissions.scheduling import locked, mark_rescoring, reconcile, retry
from sciboard.text import single_line
from scoring import Gold
from scoring.datasets import inspect_gold
from scoring.verdicts import Pool

CHANGED_MEANWHILE = "The correction has changed since you saw it. Look at it again."
_MOST_TRIES = 10


class _Proposed(NamedTuple):
    #: Not saved yet.
    version: GoldVersion
    #: What is new in it, for the audit log.
    summary: str


def propose_edits(
    *,
    split: Split,
    edits: Mapping[str, Edit],
    note: str = "",
    actor: User | None,
    seen: str | None = None,
    before_commit: Callable[[], object] = lambda: None,
) -> GoldVersion | None:
    """Add edits, by item id, to the pending correction, or start one.

    `seen` is the `gold_state` that the change was decided on, where any other must refuse it.
    Returns the pending version: None if the edits took back all that it had changed.
    """

    def edited(split: Split, files: NewFiles) -> _Proposed:
        gold = apply_edits(
            split.benchmark, published=current_gold(split), draft=draft_gold(split), edits=edits
        )
        gold = replace(gold, warnings=tuple(inspect_gold(split.benchmark, gold)))
        return _with_items(split, gold, _added_to_note(split, note), files)

    return _propose(split, edited, actor, seen, before_commit)


def propose_gold(
    *,
    split: Split,
    gold: Gold,
    note: str = "",
    actor: User | None,
    seen: str | None = None,
    before_commit: Callable[[], object] = lambda: None,
) -> GoldVersion | None:
    """Make a whole gold file the pending correction, in place of any other. Otherwise as `propose_edits`."""

    def completed(split: Split, files: NewFiles) -> _Proposed:
        published = current_gold(split)
        if set(published.ids).isdisjoint(gold.ids):
            raise Declined(
                f"The file shares no id with {split}, whose ids look like {published.ids[0]!r}. "
                "Is it the gold of another split?"
            )
        whole = with_absent_fields(gold, published)
        changed = [difference.after for difference in differences(published, whole) if difference.after]
        check_answers(split.benchmark, changed, items_by_id(current_version(split)))
        return _with_items(split, whole, single_line(note), files)

    return _propose(split, completed, actor, seen, before_commit)


def propose_verdicts(
    *,
    split: Split,
    pool: Pool,
    actor: User | None,
    seen: str | None = None,
    before_commit: Callable[[], object] = lambda: None,
) -> GoldVersion | None:
    """Put what the pool decides into the pending correction, or start one. Otherwise as `propose_edits`."""

    def judged(split: Split, files: NewFiles) -> _Proposed:
        draft = draft_version(split)
        version = with_same_items(draft, note=_added_to_note(split, ""))
        attach_verdicts(version, save_verdicts(pool, files), split.benchmark, draft_gold(split))
        if version.verdicts_digest == draft.verdicts_digest:
            raise Declined(f"That changes nothing: the pool decides the same as version {draft.number}.")
        return _Proposed(version, f"verdicts: {version.verdicts_digest or 'none'}")

    return _propose(split, judged, actor, seen, before_commit)


@transaction.atomic
def propose_return(*, version: GoldVersion, actor: User | None) -> None:
    """Start undoing: an earlier version is pending until the runs that came since are scored on it."""
    split = locked(version.split)
    if split.pending_gold:
        raise Declined("Another correction is pending. Publish or discard it first.")
    if version.pk == split.gold_id:
        raise Declined(f"The boards already use version {version.number}.")
    _set_pending(split, version)
    _log(split, actor, f"Proposed going back to version {version.number}")


@transaction.atomic
def discard(*, version: GoldVersion, actor: User | None) -> None:
    split = _locked_with_pending(version)
    _drop_pending(split)
    _log(split, actor, f"Discarded the pending version {version.number}")


@transaction.atomic
def publish(*, version: GoldVersion, actor: User | None) -> None:
    """Switch every board of the split to the pending version, if no row would vanish."""
    split = _locked_with_pending(version)
    reconcile(split)
    split.refresh_from_db(fields=["signature"])
    old = Evaluation.objects.filter(gold=split.gold_id)
    # This also locks them, so that none puts a row on the old board between the check and the switch.
    mark_rescoring(old, is_rescoring=True)
    if obstacle := obstacle_to_publishing(split):
        raise Declined(obstacle)
    _hand_over(old, version)
    replaced = current_version(split)
    correction = Correction.objects.create(replaced=replaced, published=version)
    Split.objects.filter(pk=split.pk).update(
        gold=version, verdicts_digest=version.verdicts_digest, pending_gold=None
    )
    _check_phases(split, version)
    _log(split, actor, f"Published version {version.number} in place of {replaced.number}")
    tell_moved_scores(correction)


def _check_phases(split: Split, version: GoldVersion) -> None:
    """Under the lock that their settings take. New or edited items may be those of another split."""
    lock(competition := split.track.competition)
    if reason := why_verdicts_are_needed(split, version):
        raise Declined(reason)
    try:
        for phase in competition.phases.all():
            check_phase_exposure(phase)
    except Declined as reason:
        raise Declined(f"With this correction, {reason}") from None


def _hand_over(old: EvaluationQuerySet, version: GoldVersion) -> None:
    """Let the runs that have no score yet go on, or stay failed, on the new version."""
    new = Evaluation.objects.filter(gold=version)
    for evaluation in new.failed().filter(submission__in=old.unfinished().values("submission")):
        retry(evaluation)
    same_run = Evaluation.objects.filter(submission=OuterRef("submission"))
    mark_rescoring(new.exclude(Exists(same_run.scored())), is_rescoring=False)
    old.failed().exclude(Exists(same_run.filter(gold=version))).update(gold=version)


def _added_to_note(split: Split, line: str) -> str:
    earlier = split.pending_gold.note.splitlines() if split.pending_gold else []
    return "\n".join(dict.fromkeys(filter(None, [*earlier, single_line(line)])))


def _with_items(split: Split, gold: Gold, note: str, files: NewFiles) -> _Proposed:
    """It carries the draft's verdicts on."""
    if not differences(draft_gold(split), gold):
        raise Declined("That changes nothing: the items and their answers are the same as before.")
    published = current_gold(split)
    if kinds := Counter(difference.kind for difference in differences(published, gold)):
        version = stored_gold(with_regrouping_warning(split.benchmark, gold, published), files, note=note)
    else:
        version, gold = with_same_items(current_version(split), note=""), published
    attach_verdicts(version, draft_version(split).verdicts_file, split.benchmark, gold)
    counts = ", ".join(f"{count:,} {kind}" for kind, count in kinds.items())
    return _Proposed(version, f"items: {counts or 'as published'}")


def _propose(
    split: Split,
    draw_up: Callable[[Split, NewFiles], _Proposed],
    actor: User | None,
    seen: str | None,
    before_commit: Callable[[], object],
) -> GoldVersion | None:
    """A large split takes seconds, so the work is done before the lock, and redone if it was overtaken."""
    for _ in range(_MOST_TRIES):
        read = Split.objects.select_related("track", "gold", "pending_gold").get(pk=split.pk)
        if seen not in {None, gold_state(read)}:
            break
        with new_files() as files:
            proposed = draw_up(read, files)
            version = proposed.version if _differs(proposed.version, current_version(read)) else None
            if version is None:
                files.discard()
            with transaction.atomic():
                split = locked(read)
                if gold_state(split) == gold_state(read):
                    _replace_pending(split, version, proposed.summary, actor)
                    before_commit()
                    return version
            files.discard()
    raise Declined(CHANGED_MEANWHILE)


def _differs(one: GoldVersion, other: GoldVersion) -> bool:
    return (one.items_file, one.verdicts_digest) != (other.items_file, other.verdicts_digest)


def _replace_pending(split: Split, version: GoldVersion | None, summary: str, actor: User | None) -> None:
    _drop_pending(split)
    if version is None:
        _log(split, actor, "Took back the pending correction")
        return
    _set_pending(split, add_gold_version(split=split, version=version))
    queue_preparation(version)
    _log(split, actor, f"Proposed version {version.number} ({summary})")


def _locked_with_pending(version: GoldVersion) -> Split:
    split = locked(version.split)
    if split.pending_gold_id != version.pk:
        raise Declined(CHANGED_MEANWHILE)
    return split


def _set_pending(split: Split, version: GoldVersion | None) -> None:
    Split.objects.filter(pk=split.pk).update(pending_gold=version)
    reconcile(split)


def _drop_pending(split: Split) -> None:
    if version := split.pending_gold:
        _set_pending(split, None)
        drop_version(version)


def _log(split: Split, actor: User | None, action: str) -> None:
    record_change(split.track.competition, actor=actor, action=f"Gold of {split}: {action}")
