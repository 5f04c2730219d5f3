"""The rows of a phase's board, read from the database, and read again only for teams that have changed."""

import sys
from collections.abc import Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from typing import NamedTuple
from uuid import UUID

from leaderboard.ranking import TEAM, Row
from leaderboard.rules import SliceRule
from sciboard.competitions.changes import teams_changed_between
from sciboard.competitions.models import Part, Phase
from sciboard.competitions.ranking_metric import reported_figures, shown_figures
from sciboard.submissions.fact_questions import Question, questions_of
from sciboard.submissions.facts import asked_facts
from sciboard.submissions.models import ReferenceRow
from sciboard.submissions.selection import Selection, board_scores, select_runs, select_runs_of

_OF_THE_SCORE = (
    "pk",
    "items",
    "metrics",
    "category_columns",
    "intervals",
    "evaluation",
    "evaluation__method",
)
_OF_THE_RUN = ("pk", "team", "team__name", "name", "number", "facts", "link", "received_at")


class _Scored(NamedTuple):
    """Sorts in the order that rows with equal scores have."""

    received_at: datetime
    score_id: int
    row: Row


@dataclass(frozen=True)
class BoardRows:
    """No older than its revision. They may be newer, as they are read after it."""

    revision: UUID
    settings: Hashable
    questions: Sequence[Question]
    reported: Sequence[Row]
    scored: Sequence[_Scored]

    @property
    def unranked(self) -> list[Row]:
        return [*self.reported, *(one.row for one in self.scored)]


def settings_of(phase: Phase) -> Hashable:
    """Those that decide its rows. A request may have read them before it read the revision."""
    split = phase.split
    return (
        split.gold_id,
        split.signature,
        phase.selection,
        phase.ranking_metric,
        phase.parts,
        phase.is_archived,
    )


def read_rows(phase: Phase, part: Part, slices: SliceRule, gold_id: int | None = None) -> BoardRows:
    questions, selection = questions_of(phase.competition), select_runs(phase, gold_id=gold_id)
    references = {row.submission_id: row for row in phase.reference_rows.exclude(submission=None)}
    scored = sorted(_scored_rows(phase, part, slices, gold_id, questions, selection, references))
    reported = list(_reported_rows(phase))
    return BoardRows(phase.competition.revision, settings_of(phase), questions, reported, scored)


def updated_rows(earlier: BoardRows, phase: Phase, part: Part, slices: SliceRule) -> BoardRows | None:
    """What `read_rows` would give. None if more than teams' runs may have changed."""
    revision = phase.competition.revision
    if earlier.settings != settings_of(phase):
        return None
    if (teams := teams_changed_between(phase.competition_id, earlier.revision, revision)) is None:
        return None
    new = _scored_rows(phase, part, slices, None, earlier.questions, select_runs_of(phase, teams), {})
    others = (one for one in earlier.scored if one.row.team_id not in teams)
    return replace(earlier, revision=revision, scored=sorted([*others, *new]))


def _reported_rows(phase: Phase) -> Iterator[Row]:
    for reference in phase.reference_rows.filter(submission=None):
        values = reported_figures(phase, reference.reported)
        yield Row(name=reference.name, kind=reference.kind, values=values, source=reference.source)
    if phase.is_archived:
        for team in phase.reported_teams.all():
            yield Row(
                name=team.name, kind=TEAM, values=reported_figures(phase, team.reported), source=team.source
            )


def _scored_rows(
    phase: Phase,
    part: Part,
    slices: SliceRule,
    gold_id: int | None,
    questions: Sequence[Question],
    selection: Selection,
    references: Mapping[int | None, ReferenceRow],
) -> Iterator[_Scored]:
    breakdown_of = {column.key: column.within[0] for column in phase.benchmark.columns if column.within}
    scores = board_scores(phase, part, gold_id).filter(
        evaluation__submission__in=[*selection.counted, *selection.contrastive, *references]
    )
    # Not as models, which take longer to make than all the rest.
    for found in scores.values_list(
        *_OF_THE_SCORE, *(f"evaluation__submission__{name}" for name in _OF_THE_RUN)
    ):
        score_id, items, metrics, category_columns, intervals, evaluation_id, method, *run = found
        submission_id, team_id, team_name, run_name, number, facts, link, received_at = run
        reference = references.get(submission_id)
        categories = {
            sys.intern(key): cell["value"]
            for key, cell in category_columns.items()
            if slices.allows(breakdown_of.get(key, ""), cell["items"])
        }
        interval = intervals.get(phase.ranking_metric)
        is_sample = reference is not None and reference.is_sample
        row = Row(
            name=reference.name if reference else team_name,
            kind=reference.kind if reference else TEAM,
            values={**shown_figures(phase, metrics), **categories},
            interval=tuple(interval) if interval else None,
            is_contrastive=submission_id in selection.contrastive,
            team_id=team_id,
            submission_id=submission_id,
            evaluation_id=evaluation_id,
            is_sample=is_sample,
            run_name=run_name or f"Submission {number}",
            is_run_named=bool(run_name and not reference),
            facts=asked_facts(questions, facts),
            link=link,
            received_at=received_at,
            method=f"sample of {items:,} items" if is_sample else method,
            source=reference.source if reference else "",
        )
        yield _Scored(received_at, score_id, row)
