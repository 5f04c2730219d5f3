"""From a bundle to a new competition."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, BinaryIO

from django.db import transaction

from sciboard.accounts.models import User
from sciboard.bundles import data_page
from sciboard.bundles.codabench import Scoring, read_codabench
from sciboard.bundles.folder import MANIFEST, open_bundle
from sciboard.bundles.manifest import (
    CompetitionSettings,
    IdentityEntry,
    IdentitySettings,
    Manifest,
    ManifestSection,
    OverallEntry,
    OverallSettings,
    PhaseEntry,
    PhaseSettings,
    ReferenceEntry,
    SplitEntry,
    SplitSettings,
    TrackEntry,
)
from sciboard.bundles.schema import read_manifest
from sciboard.competitions import creation, pictures
from sciboard.competitions.changes import record_change
from sciboard.competitions.images import add_images, missing_image_warnings
from sciboard.competitions.models import Competition, Phase, Split, Track
from sciboard.competitions.overall import set_overall_board
from sciboard.competitions.ranking_metric import check_ranking_metric
from sciboard.competitions.running import update_competition
from sciboard.competitions.splits import stored_files
from sciboard.config.storage import NewFiles, new_files
from sciboard.drafting.figure_sets import check_takes_figures, stored_figures
from sciboard.errors import Declined
from sciboard.submissions.fact_questions import Question, set_questions
from sciboard.submissions.field_choice import FieldChoice
from sciboard.submissions.intake import Upload
from sciboard.submissions.models import Submission
from sciboard.submissions.references import add_reported_reference, add_scored_reference, check_figures
from sciboard.text import clean_name, single_line
from sciboard.verdicts.importing import read_for_pool
from sciboard.verdicts.pool import add_verdicts
from scoring import Gold, Problem, Refusal
from scoring.benchmark import Progress, no_progress
from scoring.datasets.images import CheckedImage
from scoring.verdicts import Pool


@dataclass(frozen=True)
class Imported:
    competition: Competition
    #: What was not carried over, and the warnings about its gold and images.
    notes: list[str]


def import_bundle(
    *,
    source: Path | BinaryIO,
    actor: User | None,
    slug: str = "",
    as_draft: bool = False,
    scoring: Scoring | None = None,
    progress: Progress = no_progress,
    on_draft: Callable[[Competition], None] = lambda _: None,
) -> Imported:
    """Make the bundle's competition, or raise `Declined` or `Refusal` and leave nothing behind."""
    progress("Unpacking the bundle", 0, 0)
    with open_bundle(source) as bundle:
        if bundle.manifest.name == MANIFEST:
            manifest = read_manifest(bundle, Manifest)
            notes = ["The bundle names its own benchmarks, so yours was not used."] if scoring else []
        else:
            manifest, notes = read_codabench(bundle, scoring)
        with _draft(manifest, slug or manifest.slug, actor) as competition:
            on_draft(competition)
            notes += _Filling(competition, actor, progress).fill(manifest)
            if not as_draft:
                update_competition(competition=competition, actor=actor, visibility=manifest.visibility.value)
                competition.refresh_from_db()
            record_change(competition, actor=actor, action=" ".join(["Imported a bundle.", *notes]))
    return Imported(competition, notes)


@contextmanager
def _draft(manifest: Manifest, slug: str, actor: User | None) -> Iterator[Competition]:
    """Deleted again if the block fails. One transaction would lock SQLite while images are checked."""
    competition = creation.create_competition(
        actor=actor,
        description=manifest.description,
        terms=manifest.terms,
        allow_list="\n".join(manifest.allow_list),
        **_settings(manifest, CompetitionSettings)
        | {"slug": slug, "visibility": Competition.Visibility.DRAFT},
    )
    try:
        yield competition
    except BaseException:
        discard_draft(competition)
        raise


def discard_draft(competition: Competition) -> None:
    """All that an unfinished import has made."""
    files = NewFiles()
    files.names += pictures.picture_files(competition)
    for split in Split.objects.filter(track__competition=competition):
        files.names += stored_files(split)
    files.names += competition.attachments.values_list("file", flat=True)
    for submission in Submission.objects.filter(phase__competition=competition):
        files.names += submission.stored_files
    competition.delete()
    files.discard()


def _set_source(split: Split, name: str) -> None:
    split.split_from = split.track.splits.filter(name=name, pk__lt=split.pk).first()
    if not split.split_from:
        raise Declined(f"The split {split}: `split_from` must name an earlier split of its track.")
    split.save(update_fields=["split_from"])


class _Filling:
    def __init__(self, competition: Competition, actor: User | None, progress: Progress) -> None:
        self.competition, self.actor, self.progress = competition, actor, progress
        self.splits: list[tuple[Split, SplitEntry]] = []
        self.notes: list[str] = []

    def fill(self, manifest: Manifest) -> list[str]:
        """Images come last, so that a slip in the manifest is reported at once."""
        for position, page in enumerate(manifest.pages):
            if not self.competition.pages.get_or_create(
                slug=page.slug, defaults={"title": page.title, "body": page.body, "position": position}
            )[1]:
                raise Declined(f"pages: Two pages have the slug {page.slug!r}.")
        for news in manifest.announcements:
            self.competition.announcements.create(title=news.title, body=news.body, posted_at=news.posted_at)
        if manifest.identity:
            with _naming("`identity`"):
                self._add_identity(manifest.identity)
        for path in manifest.pictures:
            with _naming("`pictures`"):
                image = _picture(path, "pictures")
                pictures.add_picture(
                    competition=self.competition, image=image, name=path.name, actor=self.actor
                )
        for track in manifest.tracks:
            self._add_track(track)
        if manifest.fact_sheet is not None:
            with _naming("`fact_sheet`"):
                questions = [Question(**entry.model_dump()) for entry in manifest.fact_sheet]
                set_questions(competition=self.competition, questions=questions, actor=self.actor)
        for phase in manifest.phases:
            with _naming(f"The phase {phase.slug}"):
                self._add_phase(phase)
        # After the phases: a source may have had one before it was split, and can get none afterwards.
        for split, entry in self.splits:
            if entry.split_from:
                _set_source(split, entry.split_from)
        data_page.import_keys(self.competition, manifest, self.splits, self.actor)
        if manifest.overall:
            with _naming("`overall`"):
                self._add_overall_board(manifest.overall)
        for split, entry in self.splits:
            with _naming(f"The figures of {split}"):
                self._add_figures(split, entry)
        return self.notes + [
            f"The split {split}: {warning}"
            for split, entry in self.splits
            if split.gold
            for warning in (*split.gold.warnings, *self._add_images(split, entry))
        ]

    def _add_identity(self, entry: IdentityEntry) -> None:
        own: dict[str, Any] = {"competition": self.competition, "actor": self.actor}
        update_competition(committee="\n".join(entry.committee), **_settings(entry, IdentitySettings), **own)
        for role in pictures.ROLES:
            if path := getattr(entry, role):
                with new_files() as files:
                    pictures.set_picture(role=role, image=_picture(path, role), files=files, **own)

    def _add_track(self, entry: TrackEntry) -> None:
        with _naming(f"The track {entry.slug}"):
            track = creation.add_track(
                competition=self.competition,
                slug=entry.slug,
                benchmark_name=entry.benchmark,
                options=entry.options,
                actor=self.actor,
            )
        for split in entry.splits:
            with _naming(f"The split {split.name}"):
                self.splits.append((self._add_split(track, split), split))

    def _add_split(self, track: Track, entry: SplitEntry) -> Split:
        self.progress(f"Reading the gold of {entry.name}", 0, 0)
        gold = (
            creation.read_split(track.benchmark, _file(entry.gold, "gold"), entry.map) if entry.gold else None
        )
        pool, on_boards = (self._verdicts(track, entry, gold, key) for key in ("verdicts", "board_verdicts"))
        split = creation.add_split(
            track=track, gold=gold, verdicts=on_boards, actor=self.actor, **_settings(entry, SplitSettings)
        )
        add_verdicts(split, pool.verdicts)
        return split

    def _verdicts(self, track: Track, entry: SplitEntry, gold: Gold | None, key: str) -> Pool:
        if gold is None or (path := getattr(entry, key)) is None:
            return Pool()
        self.progress(f"Reading the verdicts on {entry.name}", 0, 0)
        with _naming(f"`{key}`"):
            read = read_for_pool(track.benchmark, _file(path, key), gold)
        self.notes += [f"The split {entry.name}, `{key}`: {warning}" for warning in read.warnings]
        return Pool(read.verdicts)

    def _add_images(self, split: Split, entry: SplitEntry) -> list[str]:
        with _naming(f"The images of {split}"):
            unusable = (
                add_images(split=split, source=entry.images, progress=self.progress) if entry.images else []
            )
        return unusable + missing_image_warnings(split)

    def _add_figures(self, split: Split, entry: SplitEntry) -> None:
        if entry.figures and entry.images:
            check_takes_figures(split.track)
            with new_files() as files:
                figures = stored_figures(_file(entry.figures, "figures"), entry.images, files, self.progress)
                with transaction.atomic():
                    figures.save(split)

    def _add_phase(self, entry: PhaseEntry) -> None:
        phase = creation.add_phase(
            split=self._split_of(entry), actor=self.actor, **_settings(entry, PhaseSettings)
        )
        if entry.extraction_endpoint:
            self.notes.append(
                f"The phase {phase} had a model extract its answers. Here the rules do, until an organizer "
                "chooses one of this site's endpoints in its settings."
            )
        for reference in entry.references:
            with _naming(f"the row {reference.name}"):
                self._add_reference(phase, reference)
        if entry.reported_teams and not phase.is_archived:
            raise Declined("Only a phase with `is_archived: true` can have `reported_teams`.")
        for team in entry.reported_teams:
            with _naming(f"the team {team.name}"):
                check_figures(phase, team.figures)
            phase.reported_teams.create(
                name=clean_name(team.name), reported=team.figures, source=single_line(team.source)[:500]
            )
        check_ranking_metric(phase)

    def _add_overall_board(self, entry: OverallEntry) -> None:
        known = {phase.slug: phase for phase in self.competition.phases.all()}
        if unknown := [slug for slug in entry.phases if slug not in known]:
            raise Declined(f"There is no phase {unknown[0]!r}. The bundle has: {', '.join(known) or 'none'}.")
        phases, settings = [known[slug] for slug in entry.phases], _settings(entry, OverallSettings)
        set_overall_board(competition=self.competition, phases=phases, actor=self.actor, **settings)

    def _split_of(self, entry: PhaseEntry) -> Split:
        found = [
            split
            for split, _ in self.splits
            if split.name == entry.split and entry.track in (None, split.track.slug)
        ]
        if len(found) != 1:
            known = ", ".join(f"{split} in {split.track}" for split, _ in self.splits) or "none"
            raise Declined(f"`split` and `track` must name one of the splits. The bundle has: {known}.")
        return found[0]

    def _add_reference(self, phase: Phase, entry: ReferenceEntry) -> None:
        row: dict[str, Any] = {"phase": phase, "name": entry.name, "kind": entry.kind, "source": entry.source}
        if entry.predictions is None:
            add_reported_reference(values=entry.figures, actor=self.actor, **row)
            return
        fields = FieldChoice(entry.id_field, entry.prediction_field)
        with _file(entry.predictions, "predictions").open("rb") as file:
            added = add_scored_reference(
                upload=Upload(content=file, file_name=entry.predictions.name, by=self.actor, fields=fields),
                is_sample=entry.is_sample,
                allows_partial=entry.allows_partial,
                **row,
            )
        if entry.allows_partial and added.submission:
            self.notes += [f"The row {added} of {phase}: {warning}" for warning in added.submission.warnings]


def _settings(entry: ManifestSection, keys: type[ManifestSection]) -> dict[str, Any]:
    return {name: value for name in keys.model_fields if (value := getattr(entry, name)) is not None}


def _picture(path: Path, key: str) -> CheckedImage:
    with _file(path, key).open("rb") as file:
        return pictures.read_picture(file, path.name)


def _file(path: Path, key: str) -> Path:
    if path.is_dir():
        raise Declined(f"`{key}` names a folder, and must name a file.")
    return path


@contextmanager
def _naming(place: str) -> Iterator[None]:
    try:
        yield
    except Declined as reason:
        raise Refusal(Problem(str(reason), where=place)) from None
    except Refusal as refusal:
        placed = (replace(one, where=f"{place}, {one.where}".removesuffix(", ")) for one in refusal.problems)
        raise Refusal(*placed) from None
