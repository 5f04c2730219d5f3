"""Changing and removing splits and tracks."""

from collections.abc import Iterator

from django.db import transaction

from sciboard.accounts.models import User
from sciboard.competitions.changes import record_change
from sciboard.competitions.editing import assign, lock, remove
from sciboard.competitions.exposure import check_gold_release
from sciboard.competitions.models import Split, Track
from sciboard.competitions.ranking_metric import check_ranking_keeps_gold_hidden
from sciboard.errors import Declined


@transaction.atomic
def update_split(*, split: Split, actor: User | None, **fields: object) -> None:
    """Release or hide its gold, and give out or keep back its optional inputs."""
    # The split first, as corrections and uploads lock it before the competition.
    split = Split.objects.select_for_update(no_key=True).get(pk=split.pk)
    lock(split.track.competition)
    if not (changes := assign(split, fields, allowed={"gold_is_public", "gives_optional_inputs"})):
        return
    is_release = "gold_is_public" in changes and split.gold_is_public
    if is_release:
        check_gold_release(split)
    for phase in split.phases.all():
        check_ranking_keeps_gold_hidden(phase)
    split.save(update_fields=changes)
    action = f"Released the gold of {split}" if is_release else f"Changed the split {split}"
    record_change(split.track.competition, actor=actor, action=action, changes=changes)


@transaction.atomic
def remove_split(*, split: Split, actor: User | None) -> None:
    lock(split.track.competition)
    if phase := split.phases.first():
        raise Declined(f"The phase “{phase}” is on the split {split}. Remove that first.")
    record_change(split.track.competition, actor=actor, action=f"Removed the split {split}")
    remove(split, files=stored_files(split))


@transaction.atomic
def remove_track(*, track: Track, actor: User | None) -> None:
    lock(track.competition)
    if split := track.splits.first():
        raise Declined(f"The track {track} has the split {split}. Remove that first.")
    record_change(track.competition, actor=actor, action=f"Removed the track {track}")
    remove(track)


def stored_files(split: Split) -> Iterator[str]:
    of_versions = split.gold_versions.values_list("items_file", "verdicts_file")
    yield from {name for names in of_versions for name in names if name}
    yield from split.images.values_list("file", flat=True)
