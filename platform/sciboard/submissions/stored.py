"""A submission's predictions and an evaluation's per-item scores, to and from storage."""

import hashlib
import json
from collections.abc import Mapping, Sequence

from sciboard.config.storage import NewFiles, load_json
from sciboard.submissions.field_choice import FieldChoice
from sciboard.submissions.models import Evaluation, ItemResults, Submission
from scoring import ItemScores, Predictions
from scoring.data import Extraction

_FORMAT = 1


def save_predictions(predictions: Predictions, files: NewFiles) -> str:
    stored = {
        "format": _FORMAT,
        "are_responses": predictions.are_responses,
        "answers": dict(predictions.answers),
    }
    return files.save_json("predictions", stored)


def save_extraction(predictions: Predictions, extraction: Extraction, files: NewFiles) -> str:
    return files.save_json("extractions", _beside(predictions, extraction))


def load_predictions(submission: Submission) -> Predictions:
    stored = load_json(submission.predictions_file)
    answers = {item_id: tuple(answers) for item_id, answers in stored["answers"].items()}
    return Predictions(
        answers=answers,
        id_field=submission.id_field,
        answer_field=submission.answer_field,
        are_responses=stored["are_responses"],
        extraction=_load_extraction(submission.extraction_file, answers)
        if submission.extraction_file
        else None,
    )


def fields_read(submission: Submission) -> FieldChoice:
    """The choice with which its file is read again."""
    return FieldChoice(submission.id_field, submission.answer_field)


def answers_digest(predictions: Predictions, extraction: Extraction | None = None) -> str:
    extracted = [_beside(predictions, extraction)] if extraction else []
    canonical = json.dumps([predictions.are_responses, sorted(predictions.answers.items()), *extracted])
    return hashlib.sha256(canonical.encode()).hexdigest()


def load_item_scores(evaluation: Evaluation) -> ItemScores:
    # Not through the relation, which would keep the bytes in memory with the evaluation.
    return ItemScores.from_bytes(bytes(ItemResults.objects.get(evaluation=evaluation).data))


def _beside(predictions: Predictions, extraction: Extraction) -> dict[str, object]:
    """With an entry for each response, in place of its text."""
    answers = {
        item_id: [extraction.answers.get((item_id, text)) for text in responses]
        for item_id, responses in predictions.answers.items()
    }
    return {"format": _FORMAT, "model": extraction.model, "answers": answers}


def _load_extraction(file: str, responses: Mapping[str, Sequence[str]]) -> Extraction:
    stored = load_json(file)
    answers = {
        (item_id, text): answer
        for item_id, extracted in stored["answers"].items()
        for text, answer in zip(responses[item_id], extracted, strict=True)
        if answer is not None
    }
    return Extraction(stored["model"], answers)
