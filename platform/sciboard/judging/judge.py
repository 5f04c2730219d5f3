"""A model's verdicts on answers."""

from collections.abc import Sequence
from dataclasses import dataclass

from sciboard.chat.asking import Asker
from sciboard.chat.replies import Outcome
from sciboard.chat.requests import Request
from scoring import Benchmark, Gold
from scoring.prompts.judge import JUDGE_VERSION, judge_prompt, read_verdict
from scoring.reading.findings import first_few
from scoring.verdicts import Case, Verdict


@dataclass(frozen=True)
class Judged:
    verdicts: list[Verdict]
    #: Replies that came to their end, and held no verdict.
    unreadable: int
    #: Requests whose reply was empty, refused, cut off, rejected or failed.
    unanswered: int

    def __str__(self) -> str:
        right = sum(one.is_correct for one in self.verdicts)
        return (
            f"New verdicts: {right:,} right, {len(self.verdicts) - right:,} wrong. "
            f"No verdict: {self.unreadable:,} unreadable, {self.unanswered:,} unanswered."
        )


def judge_cases(benchmark: Benchmark, gold: Gold, cases: Sequence[Case], asker: Asker) -> Judged:
    """One request for each case."""
    items = dict(zip(gold.ids, gold.items, strict=True))
    requests = {
        case: Request.about(case.item_id, judge_prompt(benchmark, items[case.item_id], case.text))
        for case in cases
    }
    replies = asker.ask(requests.values(), {"benchmark": benchmark.name, "prompt": JUDGE_VERSION})
    verdicts, unreadable = [], []
    for case, request in requests.items():
        if (reply := replies[request.key]).outcome != Outcome.ANSWERED:
            continue
        if (is_correct := read_verdict(reply.text, case.text)) is None:
            unreadable.append(case.item_id)
        else:
            verdicts.append(Verdict(case, is_correct, f"model:{asker.endpoint.model}"))
    if unreadable:
        asker.warn(
            f"Unreadable replies, which give no verdict: {len(unreadable):,} ({first_few(unreadable)})."
        )
    return Judged(verdicts, len(unreadable), len(requests) - len(verdicts) - len(unreadable))
