"""A track's public parts as a folder that `datasets.load_dataset` reads: on disk, or as a zip from a job."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

from leaderboard.publishing.card import data_card, origins_of, sources_csv
from leaderboard.publishing.parquet import Tables, unused_name
from leaderboard.publishing.public_parts import PublicPart, exported_splits, public_parts
from leaderboard.publishing.splits import contents_key, with_items
from sciboard.competitions.models import Split, Track
from sciboard.competitions.rules import competition_scope, is_released
from sciboard.errors import Declined
from sciboard.jobs.downloads import as_download, download_kind
from sciboard.jobs.models import Job
from sciboard.web.downloads import zip_chunks
from scoring.benchmark import Progress, no_progress


def write_dataset(
    *,
    track: Track,
    names: Sequence[str] = (),
    target: Path,
    address: str = "",
    progress: Progress = no_progress,
) -> list[PublicPart]:
    """A failure leaves no half of a folder behind."""
    target = target.resolve()
    if target.exists() and (target.is_file() or any(target.iterdir())):
        raise Declined(f"{target} exists already. Choose another name.")
    parts = public_parts(track, names)
    target.parent.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(dir=target.parent) as scratch:
        (Path(scratch) / "data").mkdir()
        for path, content in _members(track, parts, address, progress):
            (Path(scratch) / path).write_bytes(content)
        target.mkdir(exist_ok=True)
        for made in list(Path(scratch).iterdir()):
            made.rename(target / made.name)
    return parts


def dataset_download(track: Track, names: Sequence[str], address: str) -> Job:
    competition = track.competition
    # Any split of the competition may hide items of these.
    splits = with_items(Split.objects.filter(track__competition=competition))
    job = build_dataset.job(
        f"{competition.slug}-{track}-dataset.zip",
        competition_scope(competition.pk),
        track_id=track.pk,
        names=[split.name for split in exported_splits(track, names)],
        address=address,
        state=[
            str(competition.revision),
            *(
                [contents_key(one), one.gold_is_public, one.gives_optional_inputs, is_released(one)]
                for one in splits
            ),
        ],
    )
    job.is_long = True
    return as_download(job, subject=str(track.pk))


@download_kind("build_dataset")
def build_dataset(
    progress: Progress, *, track_id: int, names: list[str], address: str, state: object
) -> Iterator[bytes]:
    """What is public is decided now, as gold may have been hidden again while the job waited."""
    if not (track := Track.objects.filter(pk=track_id).first()):
        raise Declined("The track has been removed.")
    return zip_chunks(_members(track, public_parts(track, names), address, progress))


def _members(
    track: Track, parts: Sequence[PublicPart], address: str, progress: Progress
) -> Iterator[tuple[str, bytes]]:
    progress("Listing the items", 0, 0)
    # The library refuses a split without rows.
    if not (filled := [part for part in parts if part.items]):
        raise Declined(" ".join(["No item is left to export.", *(part.warning for part in parts)]).strip())
    tables, origins, named = Tables(track.benchmark, filled), origins_of(filled), _by_library_name(filled)
    yield "README.md", data_card(track, named, tables, origins, address).encode()
    yield "sources.csv", sources_csv(origins).encode()
    for name, part in named.items():
        files = tables.files(part)
        for number, records in enumerate(files):
            progress(f"Packing {part.split}", number, len(files))
            yield f"data/{name}-{number:05}-of-{len(files):05}.parquet", tables.parquet(part, records)


def _by_library_name(parts: Sequence[PublicPart]) -> dict[str, PublicPart]:
    """The library allows no hyphen in a split's name, and keeps `all` for itself."""
    named: dict[str, PublicPart] = {}
    for part in parts:
        named[unused_name(part.split.name.lower().replace("-", "_"), {"all", *named})] = part
    return named
