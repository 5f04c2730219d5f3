"""A whole competition as the files of one archive, to deposit and to cite."""

import hashlib
import json
from collections.abc import Iterator
from functools import partial
from importlib.metadata import version
from pathlib import Path
from typing import Any

from django.conf import settings
from django.db.models import Q
from django.template.loader import render_to_string
from django.utils import timezone

from leaderboard.charts.board_charts import chart_files
from leaderboard.exports.archived_runs import ArchivedRun, Files
from leaderboard.exports.board_sheets import board_sheet, result_sheet
from leaderboard.exports.formats import FORMATS, Format, markdown_text
from leaderboard.exports.overall_sheet import overall_sheet
from leaderboard.exports.sheet import Sheet
from leaderboard.exports.systems_sheet import systems_sheet
from leaderboard.frozen.results import results_shown_to
from leaderboard.frozen.snapshots import from_stored
from leaderboard.overall.lookup import Overall, overall_in_view
from leaderboard.ranking import Row
from leaderboard.standings import board_shown_to
from sciboard.accounts.models import User, Viewer
from sciboard.competitions.models import Competition, OverallBoard, Part, Phase
from sciboard.competitions.rules import shown_part
from sciboard.errors import Declined
from sciboard.submissions.closing import unsettled
from sciboard.submissions.models import Score
from sciboard.teams.models import Team
from sciboard.web.downloads import zip_chunks
from scoring.benchmark import Progress, no_progress

ANY_ORGANIZER = User(is_superuser=True)


def caveats(competition: Competition) -> Iterator[str]:
    """Why an archive that is made now is not the last word."""
    for phase in competition.phases.all():
        if phase.split.gold_id and not phase.split.gold_is_public:
            yield f"The gold of the phase {phase.slug} is not public. Publishing this archive gives it away."
        if shown_part(phase) == Part.PUBLIC:
            yield f"The phase {phase.slug} is not revealed, so only its public leaderboard is included."
        elif any(unsettled(phase)):
            yield f"The phase {phase.slug} is not finished, so its leaderboard can still change."


def archive_chunks(
    viewer: Viewer, competition: Competition, address: str, progress: Progress
) -> Iterator[bytes]:
    """The zip, for a viewer who may read the archive."""
    progress("Listing the runs", 0, 0)
    return zip_chunks(_with_checksums(_plan(viewer, competition, address), progress))


def write_archive(*, competition: Competition, target: Path, progress: Progress = no_progress) -> None:
    """The organizers' archive. A failure leaves no half of one behind."""
    if target.exists():
        raise Declined(f"{target} exists already. Choose another name.")
    address = settings.SITE_URL and settings.SITE_URL + competition.get_absolute_url()
    chunks = archive_chunks(ANY_ORGANIZER, competition, address, progress)
    target.parent.mkdir(parents=True, exist_ok=True)
    try:
        with target.open("wb") as file:
            file.writelines(chunks)
    except BaseException:
        target.unlink(missing_ok=True)
        raise


def _with_checksums(files: Files, progress: Progress) -> Iterator[tuple[str, bytes]]:
    checksums = []
    for done, (path, read) in enumerate(files.items()):
        progress("Packing the archive", done, len(files))
        content = read()
        checksums.append(f"{hashlib.sha256(content).hexdigest()}  {path}\n")
        yield path, content
    yield "SHA256SUMS", "".join(checksums).encode()


def _plan(viewer: Viewer, competition: Competition, address: str) -> Files:
    files: Files = {}
    sheets: dict[str, Sheet] = {}
    runs: list[dict[str, Any]] = []
    notes = list(caveats(competition))
    for phase in competition.phases.select_related("split__track", "split__gold"):
        if board := board_shown_to(viewer, phase):
            rows: list[Row] = []
            for result in results_shown_to(viewer, phase):
                sheets[f"phases/{phase.slug}/result-{result.number}"] = result_sheet(viewer, result)
                rows += from_stored(result.snapshot).rows
            sheets[f"phases/{phase.slug}/board"] = board_sheet(phase, board)
            if board.teams and not phase.is_archived:
                files |= _in_every_format(f"phases/{phase.slug}/systems", systems_sheet(phase, board))
            for name, read in chart_files(viewer, phase, board):
                files[f"phases/{phase.slug}/charts/{name}"] = read
            for run in _runs(phase, [*rows, *board.rows]):
                if run.is_damaged:
                    notes.append(
                        f"Submission {run.evaluation.submission_id} is left out: its stored file is damaged."
                    )
                else:
                    runs.append(run.add_to(files))
    for overall in map(Overall.of, OverallBoard.objects.filter(competition=competition)):
        if board := overall_in_view(viewer, overall, {}):
            sheets["overall"] = overall_sheet(overall, board)
    for stem, sheet in sheets.items():
        files |= _in_every_format(stem, sheet)
    texts = _front_matter(competition, address, list(sheets.values()), runs, notes)
    return {path: text.encode for path, text in texts.items()} | files


def _runs(phase: Phase, rows: list[Row]) -> list[ArchivedRun]:
    part = shown_part(phase)
    if part == Part.PUBLIC:
        # With the gold, a run's file would tell its private score before the reveal.
        return []
    names = {row.evaluation_id: row.name for row in rows if row.evaluation_id}
    scores = Score.objects.filter(
        Q(evaluation__submission__team=None)
        | Q(
            evaluation__submission__team__status=Team.Status.ACTIVE, evaluation__submission__withdrawn_at=None
        ),
        part=part,
        evaluation__in=names,
        evaluation__submission__hidden_reason="",
    )
    scores = scores.select_related("evaluation__submission", "evaluation__gold").order_by(
        "evaluation__gold", "pk"
    )
    return [
        ArchivedRun(phase, names[score.evaluation_id], score)
        for score in scores.defer("breakdowns", "confusion", "replicates")
    ]


def _in_every_format(stem: str, sheet: Sheet) -> Files:
    return {f"{stem}.{suffix}": partial(_written, one, sheet) for suffix, one in FORMATS.items()}


def _written(file_format: Format, sheet: Sheet) -> bytes:
    return file_format.write(sheet).encode()


def _front_matter(
    competition: Competition, address: str, sheets: list[Sheet], runs: list[dict[str, Any]], notes: list[str]
) -> dict[str, str]:
    context = {
        "competition": competition,
        "title": markdown_text(competition.title),
        "address": address,
        "today": timezone.now(),
        "version": version("sciboard"),
        "caveats": notes,
        "sheets": sheets,
    }
    manifest = {"format": 1, "competition": competition.title, "sciboard": context["version"], "runs": runs}
    commands = (f"{run['command']} > {run['rescored']}\n" for run in runs)
    return {
        "README.md": render_to_string("leaderboard/exports/README.md", context),
        "index.html": render_to_string("leaderboard/exports/index.html", context),
        "manifest.json": json.dumps(manifest, ensure_ascii=False, indent=1),
        "rescore.sh": "set -e\nmkdir -p rescored\n" + "".join(commands),
    }
