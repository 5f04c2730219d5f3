"""SciClaimEval: claim, caption, context and evidence. `operation` is no input, as it can reveal the label."""

import re

from scoring.benchmarks.sciclaimeval import EVIDENCE, read_evidence, read_label
from scoring.data import Item
from scoring.prompts.general import Fields, Prompter
from scoring.prompts.replies import stated_answer

_VERDICT = re.compile(r"\b(?:(?:not[ _]|un)?supported|(?<!not )refuted)\b", re.IGNORECASE)
_EVIDENCE_NUMBER = re.compile(r"(?:^(?=[12]$)|\b(?:evidence|image)(?:\\?[ _]id)?\\?[ _]?)([12])\b", re.I)


class ClaimPrompter(Prompter):
    version = "sciclaimeval-task1-1"
    question_label = "Claim"

    def answer_form(self, fields: Fields) -> str:
        return (
            "The image is the evidence: a table or figure from the paper that makes the claim. "
            "Decide whether it bears the claim out. Reply with one word, Supported or Refuted."
        )

    def shape(self, reply: str, fields: Fields) -> str:
        answer = stated_answer(reply)
        return read_label(answer) or _only({read_label(word) for word in _VERDICT.findall(answer)}) or answer

    def gold_reply(self, item: Item) -> str:
        return read_label(item.answers[0])


class EvidencePrompter(Prompter):
    version = "sciclaimeval-task2-1"
    question_label = "Claim"

    def answer_form(self, fields: Fields) -> str:
        first, second = EVIDENCE
        return (
            f"The first image is {first} and the second is {second}. Exactly one of them supports the claim. "
            f"Reply with {first} or {second} alone."
        )

    def shape(self, reply: str, fields: Fields) -> str:
        answer = stated_answer(reply)
        opening = _EVIDENCE_NUMBER.match(answer)
        number = opening[1] if opening else _only(set(_EVIDENCE_NUMBER.findall(answer)))
        return EVIDENCE[int(number) - 1] if number else answer

    def gold_reply(self, item: Item) -> str:
        return read_evidence(item.answers[0])


def _only(found: set[str]) -> str:
    return found.pop() if len(found) == 1 else ""
