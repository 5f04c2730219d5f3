"""Asking for every figure's draft, and then again for only what broke a rule."""

from collections.abc import Sequence
from dataclasses import replace

from sciboard.chat.asking import Asker
from sciboard.chat.replies import Outcome
from sciboard.chat.requests import ReadImage, Request, request_digest
from sciboard.errors import Declined
from scoring.drafting.drafts import Draft
from scoring.drafting.items import describe_yield
from scoring.drafting.prompt import PROMPT_VERSION, drafting_prompt, response_format

DEFAULT_ATTEMPTS, MOST_ATTEMPTS = 3, 10

_MISSES = {
    Outcome.EMPTY: "It was empty.",
    Outcome.REFUSED: "It was a refusal.",
    Outcome.CUT_OFF: "It was too long, and was cut off.",
    Outcome.REJECTED: "The endpoint rejected the request.",
    Outcome.FAILED: "No reply came.",
}


def fill_drafts(
    drafts: Sequence[Draft], asker: Asker, read_image: ReadImage, figure_types: Sequence[str], attempts: int
) -> None:
    """A request follows from the replies before it. So a resumed run makes the same ones, and finds them."""
    pending = list(drafts)
    for attempt in range(1, attempts + 1):
        requests = [_request(draft, figure_types, attempt) for draft in pending]
        replies = asker.ask(requests, {"prompt": PROMPT_VERSION}, read_image)
        asked, pending = pending, []
        for draft, request in zip(asked, requests, strict=True):
            reply = replies[request.key]
            if reply.outcome == Outcome.ANSWERED:
                draft.take(reply.text, figure_types)
            else:
                draft.miss(_MISSES[reply.outcome])
            if draft.lacking and reply.is_from_model:
                pending.append(draft)
        if not pending or attempt == attempts:
            return
        asker.report(f"Attempt {attempt + 1} of {attempts}. Figures that lack something: {len(pending):,}.")
        asker = replace(asker, model_has_replied=True)


def check_some_are_drafted(drafts: Sequence[Draft]) -> None:
    if not any(draft.questions for draft in drafts):
        reason = list(drafts[0].lacking.values())[-1]
        raise Declined(
            f"No draft met the rules. {describe_yield(drafts)}\n"
            f"Of the last reply about {drafts[0].figure.image}: {reason} Try another model, or more tokens."
        )


def _request(draft: Draft, figure_types: Sequence[str], attempt: int) -> Request:
    image, caption = draft.figure.image, draft.figure.details.get("caption", "")
    written = [question.text for question in draft.questions.values()]
    prompt = drafting_prompt(caption, figure_types, draft.lacking, written, attempt)
    digest = request_digest(prompt, [draft.sha256])
    return Request(
        key=f"{image}:{digest}",
        item_id=image,
        prompt=prompt,
        images=[image],
        digest=digest,
        response_format=response_format(tuple(draft.lacking), tuple(figure_types)),
    )
