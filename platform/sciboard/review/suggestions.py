"""Items on which the human answer and most of the top runs agree against the gold."""

from collections.abc import Iterator

from sciboard.competitions.gold import current_gold
from sciboard.competitions.models import Phase, Split
from sciboard.competitions.rules import shown_part
from sciboard.review.models import Proposal
from sciboard.review.proposals import key_for
from sciboard.submissions.models import Evaluation, ReferenceRow
from sciboard.submissions.selection import board_scores, select_runs
from sciboard.submissions.stored import load_item_scores, load_predictions
from scoring.metrics.answer_match import same_answer

TOP_RUNS = 5


def suggestions(split: Split) -> list[Proposal]:
    """Not stored until an organizer decides on one, since they change with the board."""
    known = set(split.proposals.values_list("source_key", flat=True))
    found = {one.source_key: one for phase in split.phases.filter(is_archived=False) for one in _of(phase)}
    return [one for key, one in found.items() if key not in known]


def _of(phase: Phase) -> Iterator[Proposal]:
    scores = board_scores(phase, shown_part(phase)).select_related("evaluation__submission")
    scores = scores.only("metrics", "evaluation")
    humans = scores.filter(evaluation__submission__reference_row__kind=ReferenceRow.Kind.HUMAN)
    if not humans:
        return
    counted = scores.filter(evaluation__submission__in=select_runs(phase).counted).order_by("pk")
    best_first = sorted(
        counted, key=lambda score: phase.ranking.sort_key(score.metrics[phase.ranking_metric])
    )
    runs = [_wrong_answers(phase, score.evaluation) for score in best_first[:TOP_RUNS]]
    for human in humans:
        for item_id, answer in _wrong_answers(phase, human.evaluation).items():
            agreeing = sum(item_id in run and same_answer(run[item_id], answer) for run in runs)
            if 2 * agreeing > len(runs):
                yield Proposal(
                    split=phase.split,
                    item_id=item_id,
                    origin=f"The human answer and {agreeing} of the top {len(runs)} runs of {phase} agree",
                    source_key=key_for("agreement", item_id),
                    answers=[answer],
                )


def _wrong_answers(phase: Phase, evaluation: Evaluation) -> dict[str, str]:
    """By item id, as the grader read them. An item that was left blank has none."""
    scores, given = load_item_scores(evaluation), load_predictions(evaluation.submission).answers
    ids = current_gold(phase.split).ids
    read = scores.extracted or [given.get(item_id, ("",))[0] for item_id in ids]
    rights = scores.columns[phase.benchmark.correctness]
    return {
        item_id: answer.strip()
        for item_id, answer, right in zip(ids, read, rights, strict=True)
        if not right and answer.strip()
    }
