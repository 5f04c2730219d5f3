"""What an organizer is told about a Codabench bundle: what was lost, and what may surprise."""

from collections.abc import Iterable, Iterator, Mapping
from datetime import UTC, time

from sciboard.bundles import codabench_manifest as theirs
from sciboard.bundles.codabench_gold import GoldFile
from sciboard.bundles.html_pages import has_html
from scoring.reading.findings import first_few


def import_notes(source: theirs.Competition, benchmark: str, golds: Mapping[int, GoldFile]) -> Iterator[str]:
    yield (
        f"The scoring program was not run: {benchmark} scores the uploads and sets the columns. "
        "Teams upload predictions, not code, and quotas count for each team."
    )
    if dropped := _dropped_keys(source):
        yield f"Not carried over: {', '.join(dropped)}."
    for task in source.tasks:
        yield from _task_notes(task, golds.get(task.index))
    for phase in source.phases:
        yield from _phase_notes(phase)
    if len(source.leaderboards) > 1:
        yield "Only the first leaderboard's rule was used."
    for title, text in (("Terms", source.terms), *((page.title, page.file) for page in source.pages)):
        if has_html(text):
            yield f"The page {title} has HTML inside its Markdown, which shows as plain text here."


def _dropped_keys(source: theirs.Competition) -> list[str]:
    sections: dict[str, Iterable[theirs.Section]] = {
        "": [source],
        "tasks.": source.tasks,
        "phases.": source.phases,
        "leaderboards.": source.leaderboards,
    }
    keys = {
        name + key for name, entries in sections.items() for one in entries for key in one.model_extra or ()
    }
    return sorted(keys)


def _task_notes(task: theirs.Task, gold: GoldFile | None) -> Iterator[str]:
    name = task.name or task.index
    if gold is None:
        yield f"The task {name} has no reference data in the bundle, and is left out of its phases."
        return
    unused = f" Not used: {first_few(gold.unused)}." if gold.unused else ""
    yield f"The gold of {name} is {gold.path.name}.{unused}"
    if task.input_data:
        yield f"Of the input_data of {name}, only the gold's images were kept."


def _phase_notes(phase: theirs.Phase) -> Iterator[str]:
    for key in theirs.QUOTA_KEYS:
        if key not in phase.model_fields_set:
            yield f"{phase.name} has no {key}, and gets Codabench's default of {getattr(phase, key)}."
    if phase.hide_output:
        yield (
            f"{phase.name} has hide_output, which on Codabench hides logs and output files but not scores. "
            "To hide its scores, make the phase blind."
        )
    if any(moment and moment.utcoffset() for moment in (phase.start, phase.end)):
        yield f"The times of {phase.name} keep their offset from UTC, which Codabench ignores."
    if phase.end and phase.end == phase.start:
        yield f"{phase.name} ends as it starts, so it never opens on Codabench. Here it is open for 24 hours."
    elif phase.end and (end := phase.end.astimezone(UTC)).time() == time.min:
        yield f"{phase.name} closes at 00:00 UTC on {end:%Y-%m-%d}, so that day itself takes no uploads."
