"""A Codabench bundle in the terms of our own manifest. None of its programs is ever run."""

import zipfile
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from datetime import MAXYEAR, datetime, timedelta
from itertools import chain, count
from pathlib import Path

from django.utils.text import Truncator, slugify

from sciboard.bundles import codabench_manifest as theirs
from sciboard.bundles.codabench_gold import GoldFile, find_gold
from sciboard.bundles.codabench_notes import import_notes
from sciboard.bundles.folder import Bundle
from sciboard.bundles.manifest import FORMAT, Manifest, PageEntry, PhaseEntry, SplitEntry, TrackEntry
from sciboard.bundles.schema import read_manifest
from sciboard.competitions.models import Competition, Phase
from sciboard.errors import Declined
from sciboard.text import single_line
from scoring import benchmark_names, get_benchmark

_ONE_DAY = timedelta(hours=23, minutes=59, seconds=59)
#: Under the other rules, participants put a run of their choice on the board.
_SELECTIONS = {
    "Force_Best": Phase.Selection.BEST,
    "Force_Last": Phase.Selection.LATEST,
    "Force_Latest_Multiple": Phase.Selection.LATEST,
}


@dataclass(frozen=True)
class Scoring:
    """What the organizer picks in place of the scoring program."""

    benchmark: str
    options: Mapping[str, str] = field(default_factory=dict)
    #: The benchmark's names for the fields of the reference data.
    rename: Mapping[str, str] = field(default_factory=dict)


def read_codabench(bundle: Bundle, scoring: Scoring | None) -> tuple[Manifest, list[str]]:
    """The manifest, and notes on what was not carried over."""
    source = read_manifest(bundle, theirs.Competition, strict=False)
    if scoring is None:
        raise Declined(
            "This is a Codabench bundle, and its scoring program is never run. "
            f"Pick the benchmark that scores it: {', '.join(benchmark_names())}."
        )
    _check_tasks(source)
    golds = _golds(bundle, source, scoring)
    splits = _splits(source, golds, scoring)
    summary = Truncator(single_line(source.description)).chars(400)
    # Its values are checked, and its files read, already.
    manifest = Manifest.model_construct(
        format=FORMAT,
        slug=_slugs([source.title], "competition")[0],
        title=source.title,
        summary=summary,
        description="" if summary == source.description.strip() else source.description,
        terms=source.terms,
        registration=(
            Competition.Registration.OPEN
            if source.registration_auto_approve
            else Competition.Registration.APPROVED
        ),
        pages=[
            PageEntry.model_construct(slug=slug, title=page.title, body=page.file)
            for slug, page in zip(
                _slugs((page.title for page in source.pages), "page"), source.pages, strict=True
            )
        ],
        tracks=[
            TrackEntry(
                slug=slugify(scoring.benchmark),
                benchmark=scoring.benchmark,
                options=dict(scoring.options),
                splits=list(splits.values()),
            )
        ],
        phases=_phases(source, splits),
    )
    return manifest, list(import_notes(source, scoring.benchmark, golds))


def _check_tasks(source: theirs.Competition) -> None:
    indexes = [task.index for task in source.tasks]
    if len(set(indexes)) < len(indexes):
        raise Declined("tasks: Two tasks have the same `index`.")
    for phase in source.phases:
        if unknown := set(phase.tasks) - set(indexes):
            raise Declined(
                f"The phase {phase.name}: `tasks` has {min(unknown)}, but no task has that `index`."
            )
    if not any(task.reference_data for task in source.tasks):
        raise Declined(
            "No task has `reference_data` in the bundle, so there is no gold to score against. "
            "If it is stored on Codabench, make a dump with files and not with keys."
        )


def _golds(bundle: Bundle, source: theirs.Competition, scoring: Scoring) -> dict[int, GoldFile]:
    benchmark = get_benchmark(scoring.benchmark, scoring.options)
    return {
        task.index: find_gold(
            bundle,
            task.reference_data,
            benchmark,
            scoring.rename,
            f"The reference_data of {task.name or f'the task {task.index}'}",
        )
        for task in source.tasks
        if task.reference_data
    }


def _splits(
    source: theirs.Competition, golds: Mapping[int, GoldFile], scoring: Scoring
) -> dict[int, SplitEntry]:
    return {
        task.index: SplitEntry.model_construct(
            name=name,
            gold=golds[task.index].path,
            images=task.input_data if task.input_data and _may_hold_images(task.input_data) else None,
            map=dict(scoring.rename),
        )
        for name, task in zip(_slugs((task.name for task in source.tasks), "task"), source.tasks, strict=True)
        if task.index in golds
    }


def _may_hold_images(path: Path) -> bool:
    return path.is_dir() or zipfile.is_zipfile(path)


def _phases(source: theirs.Competition, splits: Mapping[int, SplitEntry]) -> list[PhaseEntry]:
    """A phase has one split here, so one with several tasks becomes several phases."""
    board = source.leaderboards[0] if source.leaderboards else theirs.Leaderboard()
    feedback = Phase.Feedback.OWN if board.hidden else Phase.Feedback.PUBLIC
    pairs = [
        (phase, task, phase.name if len(phase.tasks) == 1 else f"{phase.name}: {splits[task].name}"[:200])
        for phase in sorted(source.phases, key=lambda phase: phase.index)
        for task in phase.tasks
        if task in splits
    ]
    return [
        PhaseEntry.model_construct(
            slug=slug,
            title=title,
            split=splits[task].name,
            opens_at=phase.start,
            closes_at=_deadline(phase),
            daily_quota=phase.max_submissions_per_day or None,
            total_quota=phase.max_submissions or None,
            feedback=feedback,
            selection=_SELECTIONS.get(board.submission_rule, Phase.Selection.PRIMARY),
        )
        for slug, (phase, task, title) in zip(
            _slugs((pair[2] for pair in pairs), "phase"), pairs, strict=True
        )
    ]


def _deadline(phase: theirs.Phase) -> datetime | None:
    """Organizers give the same date twice to mean that one day."""
    if phase.end and phase.end == phase.start and phase.end.year < MAXYEAR:
        return phase.end + _ONE_DAY
    return phase.end


def _slugs(titles: Iterable[str], fallback: str) -> list[str]:
    slugs: dict[str, None] = {}
    for title in titles:
        stem = slugify(title)[:44].strip("-_") or fallback
        numbered = (f"{stem}-{number}" for number in count(2))
        slugs[next(slug for slug in chain([stem], numbered) if slug not in slugs)] = None
    return list(slugs)
