"""No change to gold may bring in an answer that no prediction can match. Nothing here queries."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import islice
from textwrap import shorten

from sciboard.errors import Declined
from scoring import Benchmark, Item
from scoring.self_grading import unmatchable_answers

_ANSWERS_NAMED = 5
_ITEMS_SAMPLED = 50


def check_answers(benchmark: Benchmark, items: Sequence[Item], *earlier: Mapping[str, Item]) -> None:
    """`earlier` has the items by id as they were, the published ones first."""
    found = newly_unmatchable(benchmark, items, *earlier)
    faults = [(item, answer) for item in items for answer in found.get(item.id, ())]
    if faults:
        reasons = [why_unmatchable(benchmark, item, answer) for item, answer in faults[:_ANSWERS_NAMED]]
        more = len(faults) - len(reasons)
        raise Declined(" ".join([*reasons, f"There are {more:,} more."] if more else reasons))


def newly_unmatchable(
    benchmark: Benchmark, items: Sequence[Item], *earlier: Mapping[str, Item]
) -> dict[str, list[str]]:
    """By item id. A fault that an item had before does not hold up other changes to it."""
    found = unmatchable_answers(benchmark, items)
    if not found or not _matches_own_gold(benchmark, earlier[0]):
        return {}
    for version in earlier:
        old = unmatchable_answers(benchmark, [version[item_id] for item_id in found if item_id in version])
        found = {one: [text for text in new if text not in old.get(one, ())] for one, new in found.items()}
    return {item_id: answers for item_id, answers in found.items() if answers}


def why_unmatchable(benchmark: Benchmark, item: Item, answer: str) -> str:
    if not answer.strip():
        return f"The item {item.id!r} needs an answer."
    reason = f"No prediction could match “{shorten(answer, 80)}” on item {item.id}"
    spelled = benchmark.as_gold(answer, item)
    if spelled != answer and not unmatchable_answers(benchmark, [replace(item, answers=(spelled,))]):
        return f"{reason}: the grader would read it as “{spelled}”. Write the answer as gold has to spell it."
    complaint = benchmark.complaint_about(answer)
    return (
        f"{reason}: it is {complaint}." if complaint else f"{reason}: the grader counts even that as wrong."
    )


def _matches_own_gold(benchmark: Benchmark, published: Mapping[str, Item]) -> bool:
    """False for a plugin whose gold is not written as predictions are, such as ranges or patterns."""
    sample = list(islice(published.values(), _ITEMS_SAMPLED))
    return len(unmatchable_answers(benchmark, sample)) < len(sample)
