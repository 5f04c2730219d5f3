"""A phase can have a model extract the answers of an upload of whole responses, before it is first scored."""

import logging

from django.db import transaction

from sciboard.chat.extracting import extract_answers, extraction_requests
from sciboard.chat.on_site import job_asker
from sciboard.competitions.endpoints import endpoint_named
from sciboard.competitions.inputs import without_gold
from sciboard.competitions.parts import items_as_given_out
from sciboard.config.storage import new_files
from sciboard.errors import Declined
from sciboard.jobs.attempts import Attempt, ChangeLane, TryLater
from sciboard.jobs.models import Job, Lane
from sciboard.submissions.models import Evaluation, Submission
from sciboard.submissions.stored import answers_digest, load_predictions, save_extraction
from scoring import Predictions
from scoring.data import Extraction

logger = logging.getLogger(__name__)

#: After the last of them the run fails, which gives its quota back and lets organizers retry it.
_PAUSES_SECONDS = (10, 60, 300, 1200)
_OTHER_JOB_SECONDS = 10


def extract_if_due(attempt: Attempt, evaluation: Evaluation) -> None:
    """The scoring job moves to the endpoints' lane for it. A scored run's method never changes."""
    submission = evaluation.submission
    evaluations = Evaluation.objects.filter(submission=submission)
    if (
        not submission.phase.extraction_endpoint
        or submission.extraction_file
        or evaluations.scored().exists()
    ):
        return
    if not (predictions := load_predictions(submission)).are_responses:
        return
    endpoint_named(submission.phase.extraction_endpoint)
    if attempt.job.lane != Lane.ENDPOINT:
        raise ChangeLane(Lane.ENDPOINT)
    # During a correction, a run has two scoring jobs, and they would pay for the same requests.
    if evaluations.filter(pk__lt=evaluation.pk, job__state__in=Job.UNFINISHED).exists():
        raise TryLater("It waits for the extraction of its answers.", _OTHER_JOB_SECONDS)
    _store(attempt, submission, predictions, _extract(attempt, submission, predictions))


def _extract(attempt: Attempt, submission: Submission, predictions: Predictions) -> Extraction:
    split, job = submission.phase.split, attempt.job
    items = (without_gold(split, item) for item in items_as_given_out(split))
    asker = job_asker(
        attempt,
        submission.phase.extraction_endpoint,
        split,
        warn=lambda text: logger.warning("%s: %s", job, text),
        shares_replies=True,
    )
    try:
        return extract_answers(extraction_requests(items, predictions), asker)
    except Declined as reason:
        why = f"The model did not extract its answers. {reason}"
        if job.attempts > len(_PAUSES_SECONDS):
            raise Declined(why) from None
        logger.warning("%s waits: %s", job, why)
        raise TryLater(why, _PAUSES_SECONDS[job.attempts - 1]) from None


def _store(
    attempt: Attempt, submission: Submission, predictions: Predictions, extraction: Extraction
) -> None:
    with new_files() as files:
        file = save_extraction(predictions, extraction, files)
        with transaction.atomic():
            attempt.checkpoint({})
            row = Submission.objects.filter(pk=submission.pk, extraction_file="")
            # With a digest of its own, it takes no scores from a run whose answers the rules extracted.
            is_first = row.update(
                extraction_file=file, answers_sha256=answers_digest(predictions, extraction)
            )
        if not is_first:
            files.discard()
    submission.refresh_from_db(fields=["extraction_file", "answers_sha256"])
