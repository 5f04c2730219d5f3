"""From drafts to the items of a gold file, and what to tell of them."""

import hmac
from collections import Counter
from collections.abc import Sequence
from typing import Any

from scoring.data import Item
from scoring.drafting.drafts import Draft
from scoring.drafting.prompt import PROMPT_VERSION
from scoring.drafting.questions import TYPES, Question
from scoring.drafting.records import (
    FIGURE_FIELDS,
    MODEL_FIELD,
    PROMPT_FIELD,
    STATUS_FIELD,
    Status,
    question_fields,
)


def drafted_items(drafts: Sequence[Draft], model: str, secret: str) -> list[Item]:
    """Seven for each figure, with placeholders. The secret decides their ids, and so their order."""
    items = []
    for draft, figure_id in zip(drafts, _figure_ids(drafts), strict=True):
        shared = _figure_fields(draft, figure_id)
        for name, question_type in TYPES.items():
            question = draft.questions.get(name) or Question(question_type, "", ("",))
            origin = {
                STATUS_FIELD: str(Status.DRAFTED if name in draft.questions else Status.UNWRITTEN),
                MODEL_FIELD: model,
                PROMPT_FIELD: PROMPT_VERSION,
            }
            item_id = hmac.digest(secret.encode(), f"{name}/{draft.figure.image}".encode(), "sha256")[:16]
            items.append(Item(item_id.hex(), question.answers, shared | question_fields(question) | origin))
    return sorted(items, key=lambda item: item.id)


def describe_yield(drafts: Sequence[Draft]) -> str:
    wanted, drafted = len(drafts) * len(TYPES), sum(len(draft.questions) for draft in drafts)
    return (
        f"Figures: {len(drafts):,}. Model-drafted questions: {drafted:,} of {wanted:,}. "
        f"Left for a person to write: {wanted - drafted:,}."
    )


def gap_warnings(drafts: Sequence[Draft]) -> list[str]:
    warnings = []
    gaps = Counter(one.label for one in TYPES.values() for draft in drafts if one.name not in draft.questions)
    if gaps:
        counts = "; ".join(f"{label}: {count:,}" for label, count in gaps.items())
        warnings.append(f"No draft met the rules for {gaps.total():,} of the questions. {counts}.")
    if unclassified := sum(not (draft.figure_type and draft.subfigures) for draft in drafts):
        warnings.append(f"Figures whose type or number of subfigures is left blank: {unclassified:,}.")
    return warnings


def _figure_ids(drafts: Sequence[Draft]) -> list[str]:
    """Items with one id count as one figure. So for a repeated id, like "Figure 1", the image stands in."""
    given = [draft.figure.details.get("figure_id", draft.figure.default_id) for draft in drafts]
    counts = Counter(given)
    return [one if counts[one] == 1 else draft.figure.image for one, draft in zip(given, drafts, strict=True)]


def _figure_fields(draft: Draft, figure_id: str) -> dict[str, Any]:
    return {
        **{name: "" for name in FIGURE_FIELDS if name != "licence"},
        **draft.figure.details,
        "image_file": draft.figure.image,
        "figure_id": figure_id,
        "figure_type": draft.figure_type,
        "compound": draft.subfigures > 1 if draft.subfigures else None,
        "figs_numb": str(draft.subfigures or ""),
    }
