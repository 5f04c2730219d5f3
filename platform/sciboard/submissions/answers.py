"""A submission's answers to single items, without reading its whole file for each."""

from sciboard.submissions.models import Submission
from sciboard.submissions.packed import PackedMapping
from sciboard.submissions.stored import load_predictions
from sciboard.web.caching import MEGABYTE, cached_by


def answers_to(item_id: str, submission: Submission) -> tuple[str, ...]:
    """Its repeats. Empty if the file lacks the item."""
    return tuple(_packed_answers(submission).get(item_id, ()))


@cached_by(lambda submission: submission.predictions_file, 48 * MEGABYTE, lambda packed: packed.nbytes)
def _packed_answers(submission: Submission) -> PackedMapping:
    return PackedMapping(load_predictions(submission).answers)
