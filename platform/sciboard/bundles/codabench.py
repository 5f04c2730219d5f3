"""A Codabench bundle in the terms of our own manifest. None of its programs is ever run."""

import zipfile
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from itertools import chain, count
from pathlib import Path

from django.utils.text import Truncator, slugify

from sciboard.bundles import codabench_manifest as theirs
from sciboard.bundles.folder import Bundle
from sciboard.bundles.html_pages import has_html
from sciboard.bundles.manifest import FORMAT, Manifest, PageEntry, PhaseEntry, SplitEntry, TrackEntry
from sciboard.bundles.schema import read_manifest
from sciboard.competitions.creation import read_split
from sciboard.competitions.models import Competition, Phase
from sciboard.errors import Declined
from sciboard.text import single_line
from scoring import Problem, Refusal, benchmark_names, get_benchmark
from scoring.datasets.image_paths import is_hidden

_DATA_SUFFIXES = {".csv", ".gz", ".json", ".jsonl", ".ndjson", ".parquet", ".tsv", ".txt", ".xlsx"}
_MOST_CANDIDATES = 20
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
    source = read_manifest(bundle, theirs.Competition)
    if scoring is None:
        raise Declined(
            "This is a Codabench bundle, and its scoring program is never run. "
            f"Pick the benchmark that scores it: {', '.join(benchmark_names())}."
        )
    splits = _splits(bundle, source, scoring)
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
    return manifest, list(_notes(source, scoring))


def _splits(bundle: Bundle, source: theirs.Competition, scoring: Scoring) -> dict[int, SplitEntry]:
    indexes = [task.index for task in source.tasks]
    if len(set(indexes)) < len(indexes):
        raise Declined("tasks: Two tasks have the same `index`.")
    for phase in source.phases:
        if unknown := set(phase.tasks) - set(indexes):
            raise Declined(
                f"The phase {phase.name}: `tasks` has {min(unknown)}, but no task has that `index`."
            )
    splits = {
        task.index: SplitEntry.model_construct(
            name=name,
            gold=_gold_file(
                bundle, task.reference_data, scoring, f"The reference_data of {task.name or name}"
            ),
            images=task.input_data if task.input_data and _may_hold_images(task.input_data) else None,
            map=dict(scoring.rename),
        )
        for name, task in zip(_slugs((task.name for task in source.tasks), "task"), source.tasks, strict=True)
        if task.reference_data
    }
    if not splits:
        raise Declined(
            "No task has `reference_data`. On Codabench, make a dump with files and not with keys."
        )
    return splits


def _may_hold_images(path: Path) -> bool:
    return path.is_dir() or zipfile.is_zipfile(path)


def _gold_file(bundle: Bundle, data: Path, scoring: Scoring, place: str) -> Path:
    """Reference data often holds more than the answers. The gold is the one file that reads as such."""
    if data.is_file() and data.suffix.lower() != ".zip":
        return data
    benchmark = get_benchmark(scoring.benchmark, scoring.options)
    readable, problems = [], []
    for path in _data_files(data if data.is_dir() else bundle.unpack(data), place):
        try:
            read_split(benchmark, path, scoring.rename)
            readable.append(path)
        except Refusal as refusal:
            problems.append(Problem(str(refusal.problems[0]), where=f"{place}, {path.name}"))
    if len(readable) > 1:
        names = ", ".join(path.name for path in readable)
        raise Declined(f"{place} has several files with answers: {names}. Let `reference_data` name one.")
    if not readable:
        raise Refusal(Problem(f"No file in it is gold for {benchmark.title}.", where=place), *problems)
    return readable[0]


def _data_files(folder: Path, place: str) -> list[Path]:
    files = sorted(
        path
        for path in folder.rglob("*")
        if path.suffix.lower() in _DATA_SUFFIXES
        and path.is_file()
        and not path.is_symlink()
        and not any(map(is_hidden, path.relative_to(folder).parts))
    )
    if len(files) > _MOST_CANDIDATES:
        raise Declined(
            f"{place} has {len(files):,} data files. Let `reference_data` name the one with the gold."
        )
    return files


def _phases(source: theirs.Competition, splits: Mapping[int, SplitEntry]) -> list[PhaseEntry]:
    """A phase has one split here, so one with several tasks becomes several phases."""
    board = source.leaderboards[0] if source.leaderboards else theirs.Leaderboard()
    feedback = Phase.Feedback.OWN if board.hidden else Phase.Feedback.PUBLIC
    # Scores in one phase would give away what another phase on the same task hides.
    blind = {task for phase in source.phases if phase.hide_output for task in phase.tasks}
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
            closes_at=phase.end,
            daily_quota=phase.max_submissions_per_day or None,
            total_quota=phase.max_submissions or None,
            feedback=Phase.Feedback.BLIND if task in blind else feedback,
            selection=_SELECTIONS.get(board.submission_rule, Phase.Selection.PRIMARY),
        )
        for slug, (phase, task, title) in zip(
            _slugs((pair[2] for pair in pairs), "phase"), pairs, strict=True
        )
    ]


def _slugs(titles: Iterable[str], fallback: str) -> list[str]:
    slugs: dict[str, None] = {}
    for title in titles:
        stem = slugify(title)[:44].strip("-_") or fallback
        numbered = (f"{stem}-{number}" for number in count(2))
        slugs[next(slug for slug in chain([stem], numbered) if slug not in slugs)] = None
    return list(slugs)


def _notes(source: theirs.Competition, scoring: Scoring) -> Iterator[str]:
    yield (
        f"The scoring program was not run: {scoring.benchmark} scores the uploads and sets the columns. "
        "Teams upload predictions, not code, and quotas count for each team."
    )
    sections: dict[str, Iterable[theirs.Section]] = {
        "": [source],
        "tasks.": source.tasks,
        "phases.": source.phases,
        "leaderboards.": source.leaderboards,
    }
    dropped = {
        f"{name}{key}"
        for name, entries in sections.items()
        for one in entries
        for key in one.model_extra or ()
    }
    if dropped:
        yield f"Not carried over: {', '.join(sorted(dropped))}."
    for task in source.tasks:
        if task.reference_data is None:
            yield f"The task {task.name or task.index} has no reference data, and is left out of its phases."
        elif task.input_data:
            yield f"Of the input_data of {task.name or task.index}, only the gold's images were kept."
    for phase in source.phases:
        if phase.hide_output:
            yield f"{phase.name} hides its output, so every phase on its tasks is blind until you reveal it."
        if phase.end and f"{phase.end:%H%M%S}" == "000000":
            yield f"{phase.name} closes at 00:00 UTC on {phase.end:%Y-%m-%d}, as it does on Codabench."
    if len(source.leaderboards) > 1:
        yield "Only the first leaderboard's rule was used."
    for title, text in (("Terms", source.terms), *((page.title, page.file) for page in source.pages)):
        if has_html(text):
            yield f"The page {title} has HTML inside its Markdown, which shows as plain text here."
