"""A competition as the files of a bundle."""

import json
from collections.abc import Callable, Iterator
from datetime import datetime
from functools import partial
from pathlib import Path, PurePosixPath
from typing import Any
from zoneinfo import ZoneInfo

import yaml
from django.db.models import Model
from django.utils.text import slugify

from sciboard.bundles import data_page
from sciboard.bundles.folder import MANIFEST
from sciboard.bundles.manifest import (
    FORMAT,
    CompetitionSettings,
    IdentitySettings,
    ManifestSection,
    OverallSettings,
    PhaseSettings,
    SplitSettings,
)
from sciboard.competitions.fixed_verdicts import load_verdicts
from sciboard.competitions.gold import current_gold
from sciboard.competitions.inputs import gold_record
from sciboard.competitions.models import Competition, OverallBoard, Phase, Picture, Split, Track
from sciboard.config.storage import load_bytes
from sciboard.drafting.figure_sets import figures_file
from sciboard.errors import Declined
from sciboard.submissions.models import FactSheet, ReferenceRow
from sciboard.submissions.stored import load_predictions
from sciboard.verdicts.pool import valid_pool_of
from sciboard.web.downloads import zip_chunks
from scoring.benchmark import Progress, no_progress
from scoring.datasets.image_paths import path_parts
from scoring.reading.matching import QUESTION
from scoring.reading.verdicts import as_file
from scoring.verdicts import Pool

_HEADING = "# A SciBoard competition. Keep the bundle private while its gold is hidden.\n"


def bundle_members(competition: Competition, progress: Progress = no_progress) -> Iterator[tuple[str, bytes]]:
    """Each file's path and content. Contents are read one at a time, as they are asked for."""
    export = _Export()
    described = export.competition(competition) | _fact_sheet(competition)
    manifest = yaml.safe_dump(described, sort_keys=False, allow_unicode=True, width=110)
    yield MANIFEST, (_HEADING + manifest).encode()
    for done, (name, read) in enumerate(export.files.items()):
        progress("Packing the bundle", done, len(export.files))
        yield name, read()


def write_bundle(*, competition: Competition, target: Path, progress: Progress = no_progress) -> None:
    """As a zip if the name ends in .zip, or else as a folder."""
    if target.exists() and (target.is_file() or any(target.iterdir())):
        raise Declined(f"{target} exists already. Choose another name.")
    members = bundle_members(competition, progress)
    if target.suffix.lower() == ".zip":
        target.parent.mkdir(parents=True, exist_ok=True)
        with target.open("wb") as file:
            file.writelines(zip_chunks(members))
        return
    for name, content in members:
        (target / name).parent.mkdir(parents=True, exist_ok=True)
        (target / name).write_bytes(content)


class _Export:
    """Describes rows for the manifest, and notes the files that the descriptions name."""

    def __init__(self) -> None:
        self.files: dict[str, Callable[[], bytes]] = {}

    def competition(self, competition: Competition) -> dict[str, Any]:
        return {"format": FORMAT, **_settings(competition, CompetitionSettings)} | _filled(
            allow_list=competition.allow_list.splitlines(),
            description=self._text("description.md", competition.description),
            terms=self._text("terms.md", competition.terms),
            identity=self._identity(competition),
            pictures=[self._picture(picture) for picture in competition.page_pictures],
            pages=[
                _filled(slug=page.slug, title=page.title, body=self._text(f"pages/{page.slug}.md", page.body))
                for page in competition.pages.all()
            ],
            announcements=[
                _filled(
                    title=one.title,
                    posted_at=one.posted_at.isoformat(),
                    body=self._text(f"announcements/{number}.md", one.body),
                )
                for number, one in enumerate(competition.announcements.reverse(), start=1)
            ],
            tracks=[self._track(track) for track in competition.tracks.all()],
            **data_page.exported_keys(competition, self._file),
            phases=[self._phase(phase) for phase in competition.phases.select_related("split__track")],
            overall=_overall(competition),
        )

    def _identity(self, competition: Competition) -> dict[str, Any]:
        named = {picture.name: picture for picture in competition.pictures.all()}
        logo, banner = named.get(competition.logo), named.get(competition.banner)
        return _filled(
            **_settings(competition, IdentitySettings),
            committee=[line for line in competition.committee.splitlines() if line.strip()],
            logo=logo and self._picture(logo),
            banner=banner and self._picture(banner),
        )

    def _picture(self, picture: Picture) -> str:
        return self._file(f"pictures/{picture.name}", partial(load_bytes, picture.file))

    def _track(self, track: Track) -> dict[str, Any]:
        return _filled(
            slug=track.slug,
            benchmark=track.benchmark_name,
            options=track.benchmark_options,
            splits=[self._split(split) for split in track.splits.select_related("gold")],
        )

    def _split(self, split: Split) -> dict[str, Any]:
        folder = f"data/{split.track.slug}/{split.name}"
        images = [
            self._file("/".join([folder, "images", *path_parts(name)]), partial(load_bytes, file))
            for name, file in split.images.order_by("name").values_list("name", "file")
        ]
        return _settings(split, SplitSettings) | _filled(
            gold=split.gold and self._file(f"{folder}/gold.json", partial(_gold_file, split)),
            images=images and f"{folder}/images",
            figures=split.figures.exists()
            and self._file(f"{folder}/figures.json", partial(figures_file, split)),
            split_from=split.split_from and split.split_from.name,
            release=data_page.exported_release(split),
            verdicts=split.gold and self._verdicts(f"{folder}/verdicts.jsonl", valid_pool_of(split)),
            board_verdicts=split.gold
            and self._verdicts(f"{folder}/board-verdicts.jsonl", load_verdicts(split.gold, split.benchmark)),
        )

    def _verdicts(self, name: str, pool: Pool) -> str | None:
        return self._file(name, partial(as_file, pool.verdicts)) if pool.verdicts else None

    def _phase(self, phase: Phase) -> dict[str, Any]:
        settings = {
            name: value.astimezone(ZoneInfo(phase.time_zone)) if isinstance(value, datetime) else value
            for name, value in _settings(phase, PhaseSettings).items()
        }
        rows = _filled(
            extraction_endpoint=phase.extraction_endpoint,
            references=[
                entry
                for n, row in enumerate(phase.reference_rows.all(), 1)
                if (entry := self._reference(row, n))
            ],
            reported_teams=[
                {"name": team.name, "figures": team.reported, "source": team.source}
                for team in phase.reported_teams.all()
            ],
        )
        return (
            {"slug": phase.slug, "track": phase.split.track.slug, "split": phase.split.name} | settings | rows
        )

    def _reference(self, row: ReferenceRow, number: int) -> dict[str, Any] | None:
        """None if corrections have dropped every item that the row answers."""
        predictions, lacks_items = None, False
        if row.submission:
            answers, ids = load_predictions(row.submission).answers, current_gold(row.phase.split).ids
            if answers.keys().isdisjoint(ids):
                return None
            # Rows that are matched by their questions miss one that has been reworded since.
            lacks_items = row.submission.id_field == QUESTION or any(one not in answers for one in ids)
            suffix = slugify(PurePosixPath(row.submission.file_name).suffix)[:10] or "txt"
            name = f"references/{row.phase.slug}/{number}-{slugify(row.name) or row.kind}.{suffix}"
            predictions = self._file(name, partial(load_bytes, row.submission.file, row.submission.sha256))
        return _filled(
            name=row.name,
            kind=row.kind,
            predictions=predictions,
            id_field=row.submission and row.submission.id_field,
            prediction_field=row.submission and row.submission.answer_field,
            figures=row.reported,
            source=row.source,
            is_sample=row.is_sample,
            allows_partial=lacks_items and not row.is_sample,
        )

    def _text(self, name: str, text: str) -> str | None:
        return self._file(name, text.encode) if text else None

    def _file(self, name: str, read: Callable[[], bytes]) -> str:
        self.files[name] = read
        return name


def _fact_sheet(competition: Competition) -> dict[str, Any]:
    """An empty list is kept: without the key, the default questions are asked."""
    sheet = FactSheet.objects.filter(competition=competition).first()
    return {"fact_sheet": [_filled(**question) for question in sheet.questions]} if sheet else {}


def _overall(competition: Competition) -> dict[str, Any] | None:
    if not (overall := OverallBoard.objects.filter(competition=competition).first()):
        return None
    return _settings(overall, OverallSettings) | {"phases": [phase.slug for phase in overall.phases.all()]}


def _settings(row: Model, keys: type[ManifestSection]) -> dict[str, Any]:
    return {name: getattr(row, name) for name in keys.model_fields}


def _filled(**values: object) -> dict[str, Any]:
    return {name: value for name, value in values.items() if value}


def _gold_file(split: Split) -> bytes:
    """One item on each line. Answers are JSON texts, so that 1.50 and 007 keep their spelling."""
    lines = (json.dumps(gold_record(split, item), ensure_ascii=False) for item in current_gold(split).items)
    return ("[\n" + ",\n".join(lines) + "\n]\n").encode()
