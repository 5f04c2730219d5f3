"""The answers that there are to judge."""

from collections.abc import Iterator

from sciboard.competitions.gold import current_gold
from sciboard.competitions.models import Split
from sciboard.submissions.models import Evaluation, Submission
from sciboard.submissions.selection import counted_on_split
from sciboard.submissions.stored import load_item_scores, load_predictions
from sciboard.verdicts.pool import pool_of
from scoring.verdicts import Case, GivenAnswer, given_answers, undecided


def answers_of_counted_runs(split: Split) -> Iterator[tuple[Submission, list[GivenAnswer]]]:
    """Of each run that counts on one of the split's boards. It reads every run, so it belongs in a job."""
    gold = current_gold(split)
    evaluations = Evaluation.objects.scored().filter(
        submission__in=counted_on_split(split), gold=split.gold_id, signature=split.signature
    )
    for evaluation in evaluations.select_related("submission").order_by("submission"):
        run = evaluation.submission
        yield (
            run,
            list(given_answers(split.benchmark, gold, load_predictions(run), load_item_scores(evaluation))),
        )


def undecided_cases(split: Split) -> list[Case]:
    return undecided(
        (one for _, answers in answers_of_counted_runs(split) for one in answers), pool_of(split)
    )
