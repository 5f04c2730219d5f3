"""A submission's predictions and an evaluation's per-item scores, to and from storage."""

import hashlib
import json

from sciboard.config.storage import NewFiles, load_json
from sciboard.submissions.field_choice import FieldChoice
from sciboard.submissions.models import Evaluation, ItemResults, Submission
from scoring import ItemScores, Predictions

_FORMAT = 1


def save_predictions(predictions: Predictions, files: NewFiles) -> str:
    stored = {
        "format": _FORMAT,
        "are_responses": predictions.are_responses,
        "answers": dict(predictions.answers),
    }
    return files.save_json("predictions", stored)


def load_predictions(submission: Submission) -> Predictions:
    stored = load_json(submission.predictions_file)
    return Predictions(
        answers={item_id: tuple(answers) for item_id, answers in stored["answers"].items()},
        id_field=submission.id_field,
        answer_field=submission.answer_field,
        are_responses=stored["are_responses"],
    )


def fields_read(submission: Submission) -> FieldChoice:
    """The choice with which its file is read again."""
    return FieldChoice(submission.id_field, submission.answer_field)


def answers_digest(predictions: Predictions) -> str:
    canonical = json.dumps([predictions.are_responses, sorted(predictions.answers.items())])
    return hashlib.sha256(canonical.encode()).hexdigest()


def load_item_scores(evaluation: Evaluation) -> ItemScores:
    # Not through the relation, which would keep the bytes in memory with the evaluation.
    return ItemScores.from_bytes(bytes(ItemResults.objects.get(evaluation=evaluation).data))
