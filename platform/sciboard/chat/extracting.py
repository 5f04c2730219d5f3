"""Having a model take the short answers out of whole responses."""

from collections.abc import Iterable, Mapping

from sciboard.chat.asking import Asker
from sciboard.chat.replies import Outcome
from sciboard.chat.requests import Request
from scoring import Item, Predictions
from scoring.data import Extraction
from scoring.prompts.extraction import EXTRACTION_VERSION, extraction_prompt, read_extraction


def extraction_requests(items: Iterable[Item], predictions: Predictions) -> dict[tuple[str, str], Request]:
    """One for each distinct response that is not blank, by its item's id and its text."""
    return {
        (item.id, response): Request.about(item.id, extraction_prompt(item.fields, response))
        for item in items
        for response in predictions.answers.get(item.id, ())
        if response.strip()
    }


def extract_answers(requests: Mapping[tuple[str, str], Request], asker: Asker) -> Extraction:
    """A response is left out if the model's reply was empty, refused or cut off, or never came."""
    # Long responses that differ only in the middle make the same request.
    distinct = {one.key: one for one in requests.values()}
    replies = asker.ask(distinct.values(), {"prompt": EXTRACTION_VERSION})
    answers = {
        response: read_extraction(reply.text)
        for response, request in requests.items()
        if (reply := replies[request.key]).outcome == Outcome.ANSWERED
    }
    return Extraction(asker.endpoint.model, answers)
