"""Adding human and baseline rows, and the published teams of an archived board."""

import math
from collections.abc import Iterable, Mapping
from copy import copy

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from sciboard.accounts.models import User
from sciboard.competitions.changes import record_change
from sciboard.competitions.editing import remove
from sciboard.competitions.models import Phase
from sciboard.competitions.ranking_metric import check_ranking_metric
from sciboard.competitions.rules import shown_part
from sciboard.errors import Declined
from sciboard.submissions.intake import Upload, accept, drafted
from sciboard.submissions.models import Evaluation, ReferenceRow, ReportedTeam, Submission
from sciboard.submissions.scheduling import drop_unfinished, locked
from sciboard.text import clean_name, single_line
from scoring import Benchmark, Display
from scoring.means import with_means
from scoring.published import PublishedRow, published_rows


def add_scored_reference(
    *,
    phase: Phase,
    name: str,
    kind: str,
    upload: Upload,
    source: str = "",
    is_sample: bool = False,
    allows_partial: bool = False,
) -> ReferenceRow:
    """The row appears once a worker has scored its file. A sample is scored on the file's items alone.

    With `allows_partial`, missing items count as wrong even where the phase would refuse the file.
    """
    phase = copy(phase)
    phase.allows_partial |= is_sample or allows_partial
    with drafted(phase=phase, team=None, upload=upload) as submission:
        if is_sample:
            # The reader's would say that the other items count as wrong.
            submission.warnings = []
        accept(submission, charge=Submission.Charge.FREE)
        return _add_row(phase, name, kind, source, upload.by, submission=submission, is_sample=is_sample)


@transaction.atomic
def add_reported_reference(
    *, phase: Phase, name: str, kind: str, values: Mapping[str, float], source: str, actor: User | None
) -> ReferenceRow:
    keys = [column.key for column in reportable(phase, values).columns]
    if unknown := sorted(values.keys() - set(keys)):
        raise Declined(f"The board has no column {unknown[0]!r}. It has {', '.join(keys)}.")
    if not values:
        raise Declined("Give at least one figure.")
    check_figures(phase, values)
    if not source.strip():
        raise Declined("A reported row needs its source.")
    return _add_row(phase, name, kind, source, actor, reported=dict(values))


def reportable(phase: Phase, means: Iterable[str] = ()) -> Benchmark:
    """Its columns are those for which a source can give figures."""
    return with_means(phase.split.benchmark, [phase.ranking_metric, *means])


def figure_range(benchmark: Benchmark, metric: str) -> tuple[float, float]:
    """A metric with a display of its own may be a correlation or, if it is shown as a number, anything."""
    display = benchmark.metric_named(metric).display
    if not isinstance(display, Display):
        return 0, 1
    return (-math.inf, math.inf) if display.style == "number" else (-1, 1)


def check_figures(phase: Phase, values: Mapping[str, float]) -> None:
    benchmark = reportable(phase, values)
    metrics = {column.key: column.metric for column in benchmark.columns}
    for key, value in values.items():
        low, high = figure_range(benchmark, metrics.get(key, key))
        if not (math.isfinite(value) and low <= value <= high):
            wanted = f"a fraction from {low} to {high}" if math.isfinite(high) else "a finite number"
            raise Declined(f"Give {key} as {wanted}, and not as {value}.")


def published_rows_lacking(phase: Phase) -> list[PublishedRow]:
    present = {str(row) for row in (*phase.reference_rows.all(), *phase.reported_teams.all())}
    return [
        row
        for row in published_rows(phase.split.track.benchmark_name)
        if row.name not in present and (row.kind != "team" or phase.is_archived)
    ]


@transaction.atomic
def add_published_rows(*, phase: Phase, actor: User | None) -> int:
    """The benchmark's published references; on an archived board, its teams too. Returns how many are new."""
    rows = published_rows_lacking(phase)
    for row in rows:
        if row.kind == "team":
            phase.reported_teams.create(name=row.name, reported=row.values, source=row.source)
            record_change(
                phase.competition, actor=actor, action=f"Added the reported team {row.name} to {phase}"
            )
        else:
            add_reported_reference(
                phase=phase, name=row.name, kind=row.kind, values=row.values, source=row.source, actor=actor
            )
    if phase.is_archived:
        check_ranking_metric(phase)
    return len(rows)


def rows_without_items(phase: Phase) -> QuerySet[ReferenceRow]:
    """Samples that are off the board, since none of their items is among those that it covers."""
    return phase.reference_rows.filter(
        submission__evaluations__gold=phase.split.gold_id,
        submission__evaluations__scores__part=shown_part(phase),
        submission__evaluations__scores__items=0,
    )


@transaction.atomic
def remove_row(*, row: ReferenceRow | ReportedTeam, actor: User | None) -> None:
    """It leaves the live board, and its name is free again."""
    # Freezing takes this lock too.
    locked(row.phase.split)
    record_change(row.phase.competition, actor=actor, action=f"Removed the row {row} from {row.phase}")
    if isinstance(row, ReferenceRow) and (run := row.submission):
        ReferenceRow.objects.filter(pk=row.pk).update(is_removed=True)
        Submission.objects.filter(pk=run.pk).update(withdrawn_at=timezone.now())
        drop_unfinished(Evaluation.objects.filter(submission=run))
        delete_removed_run(run)
    else:
        remove(row)


def delete_removed_run(run: Submission) -> None:
    """If it is a removed row's, unless a study shows it or a result was frozen while it was on the board."""
    removed_at = (
        Submission.objects.filter(pk=run.pk, team=None).values_list("withdrawn_at", flat=True).first()
    )
    if removed_at is None or run.studies.exists():
        return
    if not run.phase.results.filter(frozen_at__range=(run.received_at, removed_at)).exists():
        remove(run, files=run.stored_files)


def _add_row(
    phase: Phase, name: str, kind: str, source: str, actor: User | None, **result: object
) -> ReferenceRow:
    if kind not in ReferenceRow.Kind.values:
        raise Declined(f"A row is a human or a baseline row, not {kind!r}.")
    row, is_new = phase.reference_rows.get_or_create(
        name=clean_name(name), defaults={"kind": kind, "source": single_line(source)[:500], **result}
    )
    if not is_new:
        raise Declined(f"{phase} already has a row named “{row}”. Choose another name.")
    record_change(phase.competition, actor=actor, action=f"Added the {kind} row {row} to {phase}")
    return row
