"""Which splits a competition's Data page has, with their files."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from datetime import datetime

from django.db.models import Count

from sciboard.accounts.models import Viewer
from sciboard.competitions.gold import gold_key
from sciboard.competitions.models import Competition, Phase, Split
from sciboard.competitions.overlap import shared_items
from sciboard.competitions.rules import inputs_are_out, is_released
from sciboard.competitions.split_files import FILES
from sciboard.drafting.statuses import status_counts
from sciboard.jobs.models import Job
from sciboard.web.caching import cached_by
from scoring.drafting.questions import has_question_types

_CACHED_SPLITS = 1024


@dataclass(frozen=True)
class SplitFile:
    name: str
    #: Both are None until a worker has built it.
    size: int | None
    sha256: str | None


@dataclass(frozen=True)
class ListedSplit:
    split: Split
    is_released: bool
    released_at: datetime | None
    #: Empty until they are out for the viewer.
    files: list[SplitFile]


def splits_with_items(competition: Competition) -> list[Split]:
    """With all that this module and the rules read."""
    splits = Split.objects.filter(track__competition=competition).exclude(gold=None).order_by("track", "pk")
    return list(
        splits.annotate(image_count=Count("images"))
        .select_related("gold", "release", "track__competition__terms_requirement")
        .prefetch_related("phases", "parts", "track__competition__organizers")
    )


def listed_splits(competition: Competition) -> list[Split]:
    splits = splits_with_items(competition)
    return [split for split in splits if is_listed(split) and not exposed_by(split, splits)]


def is_listed(split: Split) -> bool:
    """As the organizers chose. By default, not what other splits are made from."""
    if hasattr(split, "release"):
        return split.release.is_listed
    if split.parts.all():
        return False
    return bool(_phases_with_uploads(split)) or (split.gold_is_public and not _is_drafted(split))


def exposed_by(split: Split, splits: Sequence[Split]) -> Split | None:
    """A split whose hidden gold the answers of this one would give away. A phase gives its own out anyway."""
    if not split.gold_is_public or _phases_with_uploads(split):
        return None
    for other in splits:
        if other.gold_is_public or other.pk == split.split_from_id:
            continue
        is_in_use = other.split_from_id or other.phases.all()
        if other.split_from_id == split.pk or (is_in_use and shared_items(split, other)):
            return other
    return None


def release_time(split: Split) -> datetime | None:
    """None if nothing ever held it back."""
    chosen = split.release.released_at if hasattr(split, "release") else None
    openings = [phase.opens_at for phase in _phases_with_uploads(split)]
    if None in openings or (split.gold_is_public and not chosen):
        return None
    return min(filter(None, [chosen, *openings]), default=None)


def listing_shown_to(viewer: Viewer, competition: Competition) -> list[ListedSplit]:
    splits = listed_splits(competition)
    files = {split: _job_identities(split) for split in splits if inputs_are_out(viewer, split)}
    jobs = Job.objects.filter(identity__in=[one for own in files.values() for one in own.values()])
    built = dict(jobs.filter(state=Job.State.DONE).values_list("identity", "result"))

    def described(name: str, identity: str) -> SplitFile:
        result = built.get(identity, {})
        return SplitFile(name, result.get("size"), result.get("sha256"))

    return [
        ListedSplit(
            split,
            is_released(split),
            release_time(split),
            [described(*file) for file in files.get(split, {}).items()],
        )
        for split in splits
    ]


def _phases_with_uploads(split: Split) -> list[Phase]:
    return [phase for phase in split.phases.all() if not phase.is_archived]


def _is_drafted(split: Split) -> bool:
    """Its parts are not: splitting it is the step towards giving them out."""
    return not split.split_from_id and has_question_types(split.benchmark) and bool(status_counts(split))


def contents_key(split: Split) -> Hashable:
    """For caches, of a split from `splits_with_items`. An image is only ever added."""
    images = vars(split)["image_count"]
    return split.pk, gold_key(split), split.gold_is_public, split.gives_optional_inputs, images


@cached_by(contents_key, _CACHED_SPLITS)
def _job_identities(split: Split) -> dict[str, str]:
    names = [name for name in FILES if name != "images.zip" or split.images.exists()]
    return {name: str(FILES[name].download(split).identity) for name in names}
