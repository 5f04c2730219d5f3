"""From a submission's key to the scores that a viewer may see of it."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from django.db.models import QuerySet
from django.http import Http404
from django.shortcuts import get_object_or_404

from leaderboard.frozen.results import results_shown_to
from leaderboard.frozen.snapshots import from_stored
from leaderboard.models import Result
from leaderboard.ranking import Row
from leaderboard.rules import slice_rule
from leaderboard.standings import Board, board_shown_to
from sciboard.accounts.models import Viewer
from sciboard.competitions.models import Phase
from sciboard.competitions.rules import can_view_competition, can_view_own_scores, shown_part
from sciboard.submissions.models import Score, Submission
from sciboard.submissions.rules import can_view_submission
from sciboard.submissions.selection import board_scores
from sciboard.submissions.status import score_shown_to
from sciboard.teams.rules import team_of
from scoring.statistics import Replicates


@dataclass(frozen=True)
class ShownRun:
    submission: Submission
    score: Score
    #: None while the board is hidden from the viewer.
    board: Board | None
    #: Set where the score and the board are those of a frozen result.
    result: Result | None = None

    def __str__(self) -> str:
        submission = self.submission
        return f"{submission.team}: {submission}" if submission.team else str(submission.reference_row)

    @cached_property
    def row(self) -> Row | None:
        return _row_of(self.submission, self.board)

    @cached_property
    def replicates(self) -> Replicates:
        return Replicates.from_bytes(bytes(self.score.replicates))

    @property
    def is_sample(self) -> bool:
        return not self.submission.team_id and self.submission.reference_row.is_sample

    @property
    def grading(self) -> tuple[int | None, str]:
        """Only runs that agree in this can be compared."""
        return self.score.evaluation.gold_id, self.score.evaluation.signature

    @property
    def is_current(self) -> bool:
        split = self.submission.phase.split
        return self.grading == (split.gold_id, split.signature)


def find_run(viewer: Viewer, pk: int, *, phase: Phase | None = None, result: str = "") -> ShownRun:
    """As it is scored now, or else as it was last frozen. `result` asks for a frozen result by its number."""
    submissions = phase.submissions if phase else Submission.objects
    related = submissions.select_related(
        "team", "reference_row", "phase__competition", "phase__split__track", "phase__split__gold"
    )
    submission = get_object_or_404(related, pk=pk)
    if not can_view_competition(viewer, submission.phase.competition):
        raise Http404
    run = (None if result else _live_run(viewer, submission)) or _frozen_run(viewer, submission, result)
    if run is None:
        raise Http404
    return run


def reference_runs(beside: ShownRun) -> dict[int | None, ShownRun]:
    """The scored reference rows of the board that `beside` is shown with, by their evaluations' keys."""
    evaluations = [row.evaluation_id for row in beside.board.references] if beside.board else []
    scores = Score.objects.filter(evaluation__in=list(filter(None, evaluations)), part=beside.score.part)
    return {
        score.evaluation_id: ShownRun(score.evaluation.submission, score, beside.board, beside.result)
        for score in _with_submissions(scores)
    }


def listed_runs(viewer: Viewer, phase: Phase, keys: Sequence[int]) -> list[ShownRun]:
    """Of keys that `own_runs` or `scored_rows` gave this viewer, in their order."""
    scores = board_scores(phase, shown_part(phase)).filter(evaluation__submission__in=keys)
    board, runs = board_shown_to(viewer, phase), {}
    for score in _with_submissions(scores).defer("breakdowns", "confusion", "replicates"):
        submission = score.evaluation.submission
        submission.phase = phase
        runs[submission.pk] = ShownRun(submission, score, board)
    return [runs[pk] for pk in keys if pk in runs]


def own_runs(viewer: Viewer, phase: Phase) -> dict[int, str]:
    """The labels of the viewer's team's scored runs by their keys, newest first."""
    team = team_of(viewer, phase.competition)
    if team is None or not can_view_own_scores(viewer, phase):
        return {}
    scored = board_scores(phase, shown_part(phase)).values("evaluation__submission")
    return {one.pk: f"{team}: {one}" for one in team.submissions.filter(pk__in=scored).order_by("-pk")}


def scored_rows(viewer: Viewer, phase: Phase) -> dict[int, Row]:
    """By the keys of their submissions: reference rows, then teams, best first."""
    board = board_shown_to(viewer, phase)
    rows = (*board.references, *board.teams) if board else ()
    return {row.submission_id: row for row in rows if row.submission_id}


def run_choices(viewer: Viewer, phase: Phase, *chosen: ShownRun) -> list[tuple[int | str, str]]:
    on_board = {
        pk: f"{row.name}: {row.run_name}" if row.team_id else row.label
        for pk, row in scored_rows(viewer, phase).items()
    }
    own = own_runs(viewer, phase)
    labels = own | on_board | own | {run.submission.pk: str(run) for run in chosen}
    return [("", "Choose a run"), *labels.items()]


def _live_run(viewer: Viewer, submission: Submission) -> ShownRun | None:
    board = board_shown_to(viewer, submission.phase)
    if row := _row_of(submission, board):
        score = _score_of(row, shown_part(submission.phase))
    else:
        score = score_shown_to(viewer, submission) if can_view_submission(viewer, submission) else None
    return ShownRun(submission, score, board) if score else None


def _frozen_run(viewer: Viewer, submission: Submission, number: str) -> ShownRun | None:
    for result in results_shown_to(viewer, submission.phase):
        if number in ("", str(result.number)):
            board = from_stored(result.snapshot).board(slice_rule(viewer, submission.phase))
            if (row := _row_of(submission, board)) and (score := _score_of(row, result.part)):
                return ShownRun(submission, score, board, result)
    return None


def _row_of(submission: Submission, board: Board | None) -> Row | None:
    return next((row for row in board.rows if row.submission_id == submission.pk), None) if board else None


def _with_submissions(scores: QuerySet[Score]) -> QuerySet[Score]:
    return scores.select_related("evaluation__submission__team", "evaluation__submission__reference_row")


def _score_of(row: Row, part: str) -> Score | None:
    if row.evaluation_id is None:
        return None
    scores = Score.objects.select_related("evaluation__submission")
    return scores.filter(evaluation=row.evaluation_id, part=part).first()
