"""How far the people who judged the same items agree."""

import json
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from sciboard.studies.models import Kind, Study
from scoring.metrics.answer_match import fold

#: What of a judgment has to be equal for two people to agree.
_VERDICTS: dict[str, Callable[[Mapping[str, Any]], Hashable]] = {
    Kind.HUMAN: lambda judgment: judgment.get("abstention") or fold(judgment["answer"]),
    Kind.ERRORS: lambda judgment: frozenset(judgment["types"]),
    Kind.VALIDATION: lambda judgment: json.dumps(
        [judgment["answers"], judgment["fields"], "rejected" in judgment], sort_keys=True
    ),
    Kind.ANSWERS: lambda judgment: judgment["correct"],
}


@dataclass(frozen=True)
class Agreement:
    items: int
    #: The share of an item's pairs of people who agree, averaged over items.
    raw: float
    #: Krippendorff's alpha for nominal data. None if every verdict is the same.
    alpha: float | None


def agreement_in(study: Study) -> Agreement | None:
    verdicts = defaultdict(list)
    for item_id, answer, judgment in study.judged.values_list("item_id", "answer", "judgment"):
        # People who saw different gold have judged different things.
        verdicts[item_id, answer, judgment.get("gold_key")].append(_VERDICTS[study.kind](judgment))
    return agreement(verdicts.values())


def agreement(verdicts_by_item: Iterable[Sequence[Hashable]]) -> Agreement | None:
    """Over the items with two verdicts or more. None if there is no such item."""
    shared = [verdicts for verdicts in verdicts_by_item if len(verdicts) > 1]
    if not shared:
        return None
    pooled = [verdict for verdicts in shared for verdict in verdicts]
    observed = sum(len(verdicts) * _agreeing_share(verdicts) for verdicts in shared) / len(pooled)
    chance = _agreeing_share(pooled)
    return Agreement(
        items=len(shared),
        raw=sum(map(_agreeing_share, shared)) / len(shared),
        alpha=(observed - chance) / (1 - chance) if chance < 1 else None,
    )


def _agreeing_share(verdicts: Sequence[Hashable]) -> float:
    """Of all their pairs."""
    agreeing = sum(count * (count - 1) for count in Counter(verdicts).values())
    return agreeing / (len(verdicts) * (len(verdicts) - 1))
