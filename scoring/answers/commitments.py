"""Order the passages of a response by how far it commits to them. Among equals, the last comes first."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from enum import IntEnum

from scoring.answers import cues
from scoring.answers.markup import last_box, plain
from scoring.answers.refusals import is_tool_error, refuses
from scoring.answers.visible import ends_of
from scoring.answers.wording import DENIAL, closeness

_SENTENCE_END_LENGTH = 200
#: Of a long response, this many sentences are read at the start and at the end.
_FIRST_SENTENCES = 5
_LAST_SENTENCES = 60
_CLOSING_SENTENCES = 4
_STATEMENTS_IN_A_SENTENCE = 3
#: The closeness to the question from which a sentence restates it.
_RESTATING = 0.51

_SENTENCE_END = re.compile(r"(?<=[.!?])(?<!^[A-Z]\.)\s++(?=[A-Z*])|, (?=but )|[\n。]", re.MULTILINE)
_ENUMERATOR = re.compile(r"^[ *#]*+\d\d?[.)] (?=\S)", re.MULTILINE)
_NEXT_QUESTION = re.compile(r"\n(?:Question|Human): ")


class Weight(IntEnum):
    MENTIONED = 0
    #: In the question's words, or the result of a calculation near the end.
    ASSERTED = 1
    EMPHASISED = 2
    #: The closing conclusion, or what is called the answer on the way there.
    CONCLUDED = 3
    FINAL = 4


@dataclass(frozen=True)
class Passage:
    text: str
    weight: Weight
    #: Whether it is the answer itself, such as what follows "the answer is", and not a sentence about it.
    is_stated: bool = False
    #: The words before a stated answer.
    lead_in: str = ""


def commitments(text: str, question: str) -> Iterator[Passage]:
    """The passages of a `visible_text` that may hold its answer, in the order in which to try them."""
    if is_tool_error(text):
        return
    sentences = [one for one in _sentences(_first_turn(text)) if not (one.endswith("?") and one in question)]
    # Nothing outweighs a statement at the very end, which saves weighing the rest of a long response.
    if len(sentences) > 1:
        yield from (passage for passage in _ordered(sentences[-1:], "")[:1] if passage.lead_in)
    yield from _ordered(sentences, question)


def _ordered(sentences: list[str], question: str) -> list[Passage]:
    attempts = [_attempt(sentence) for sentence in sentences]
    passages = _weighed([sentence for sentence in attempts if sentence], question)
    if attempts != sentences:
        passages = [one for one in passages if _answers_anyway(one)]
    return sorted(passages, key=lambda passage: passage.weight)[::-1]


def _first_turn(text: str) -> str:
    """Some models answer, and then go on to make up further questions and answer those."""
    turn = _NEXT_QUESTION.split(text, maxsplit=1)[0].strip()
    has_answered = any(cue.search(turn) for cue in (cues.STATEMENT, cues.PICK, cues.ASSERTED_NUMBER))
    return turn if has_answered else text


def _sentences(text: str) -> list[str]:
    text = re.sub(r"boxed ?\{\s*+", "boxed{", _ENUMERATOR.sub("", text) if "\n" in text else text)
    parts = [
        ends_of(part.strip(), _SENTENCE_END_LENGTH)
        for part in _SENTENCE_END.split(text)
        if re.search(r"\w", part)
    ]
    ends = parts[:_FIRST_SENTENCES] + parts[_FIRST_SENTENCES:][-_LAST_SENTENCES:]
    return [sentence for sentence in ends if not cues.COURTESY.search(sentence)]


def _attempt(sentence: str) -> str:
    """Of a sentence that refuses, what answers all the same: "I cannot be sure, but it is 5"."""
    if not refuses(sentence) or "boxed{" in sentence or cues.LEADING_ANSWER.search(sentence):
        return sentence
    if (statement := cues.STATEMENT.search(sentence)) and not refuses(sentence[: statement.end()]):
        return sentence
    clauses = [clause for clause in cues.CONTRAST.split(sentence)[1:] if not refuses(clause)]
    return f"So {clauses[-1]}" if clauses and cues.GUESS.search(clauses[-1]) else " ".join(clauses)


def _answers_anyway(passage: Passage) -> bool:
    """Beside a refusal, what is only mentioned is no answer, and nor is "so there are none to count"."""
    if passage.is_stated or passage.weight == Weight.FINAL:
        return True
    return bool(passage.weight or cues.GUESS.search(passage.text)) and not DENIAL.search(passage.text)


def _weighed(sentences: list[str], question: str) -> list[Passage]:
    """Every passage, in the order of the text."""
    shares = closeness(["" if cues.PLAN.search(one) else one for one in sentences], question)
    closest = max([_RESTATING, *shares])
    passages: list[Passage] = []
    # `is_open`: an answer was taken back or is provisional, so that the last sentence may replace it.
    is_after_heading = is_open = has_objected = False
    for at, (sentence, share) in enumerate(zip(sentences, shares, strict=True)):
        remaining = len(sentences) - at - 1
        if cues.RETRACTION.search(sentence):
            passages, is_open = _capped(passages, Weight.ASSERTED), True
        elif cues.OBJECTION.search(sentence):
            passages, has_objected = _capped(passages, Weight.CONCLUDED), True

        weight = _weight(sentence, share >= _RESTATING, remaining)
        if share == closest or (not remaining and (is_open or _ends_calculation(sentences))):
            weight = max(weight, Weight.ASSERTED)
        picks = not remaining and _closes_with_option(sentences)
        if picks or (has_objected and share == closest and not remaining) or weight == Weight.CONCLUDED:
            weight = max(weight, Weight.CONCLUDED)
            passages = [_overtaken(earlier, sentence, picks or share >= _RESTATING) for earlier in passages]
        passages.append(Passage(sentence, weight))

        leads = (is_after_heading or not at) and cues.LEADING_ANSWER.search(plain(sentence))
        is_alone = not remaining and (is_after_heading or cues.BARE.search(sentence))
        if leads or is_alone or (is_after_heading and _is_short(sentence, most_words=2)):
            passages.append(Passage(sentence, Weight.FINAL, is_stated=True))
        is_after_heading = False
        for lead_in, answer in _statements(sentence):
            is_after_heading = not re.search(r"\w", answer)
            if remaining and (is_after_heading or _opens_block(lead_in, answer)):
                # The block that follows is read like a response of its own.
                passages = _capped(passages, Weight.EMPHASISED if is_after_heading else Weight.ASSERTED)
            elif _is_provisional(sentence, lead_in, remaining):
                passages.append(Passage(answer, Weight.ASSERTED, is_stated=True))
                is_open = True
            else:
                passages.append(Passage(answer, Weight.FINAL, is_stated=True, lead_in=lead_in))
    return passages


def _weight(sentence: str, restates: bool, remaining: int) -> Weight:
    """Of a sentence on its own, with `remaining` sentences after it."""
    concludes = cues.CONCLUSION.search(sentence)
    endorses = (concludes or cues.ENDORSEMENT.search(sentence)) and not cues.ASIDE.search(sentence)
    if endorses and cues.OPTION.search(sentence):
        return Weight.FINAL
    closes = concludes and remaining < _CLOSING_SENTENCES
    if closes and (restates or not remaining):
        return Weight.CONCLUDED
    if cues.EMPHASIS.search(sentence):
        return Weight.EMPHASISED
    return Weight.ASSERTED if closes else Weight.MENTIONED


def _overtaken(earlier: Passage, conclusion: str, restates: bool) -> Passage:
    """A conclusion shows an earlier answer to have been a step, unless that picked an option."""
    if earlier.weight < Weight.FINAL or cues.PICK.search(plain(earlier.text)):
        return earlier
    lead_in = cues.UNQUALIFIED.sub("", earlier.lead_in)
    stands_alone = _is_short(lead_in, most_words=0) and _is_short(earlier.text, most_words=1)
    is_final = "final" in earlier.lead_in.lower()
    is_step = not is_final and (restates or not stands_alone) and not cues.ASIDE.search(conclusion)
    return replace(earlier, weight=Weight.CONCLUDED) if is_step else earlier


def _is_provisional(sentence: str, lead_in: str, remaining: int) -> bool:
    """Whether a stated answer is a first thought, or that to a part of the question."""
    is_last_word = (
        cues.CONCLUSION.search(sentence) or cues.OPTION.search(sentence) or "final" in lead_in.lower()
    )
    return bool(
        cues.TENTATIVE.search(lead_in) or (remaining and cues.PARTIAL.search(sentence) and not is_last_word)
    )


def _ends_calculation(sentences: list[str]) -> bool:
    """Whether the last sentence is an equation, or puts the result of one into words."""
    return any("=" in sentence for sentence in sentences[-2:])


def _closes_with_option(sentences: list[str]) -> bool:
    """And not with the end of a review of all options."""
    *before, last = sentences[-2:]
    return bool(cues.CLOSING_PICK.search(plain(last))) and not any(map(cues.PICK.search, before))


def _capped(passages: list[Passage], most: Weight) -> list[Passage]:
    return [replace(one, weight=most) if one.weight > most else one for one in passages]


def _statements(sentence: str) -> Iterator[tuple[str, str]]:
    """What leads up to each thing that the sentence calls its answer, and that thing."""
    found = [(one.end(), sentence[one.end() :].lstrip(":* ")) for one in cues.STATEMENT.finditer(sentence)]
    if box := last_box(sentence):
        found.append((sentence.rindex("boxed{"), box))
    for start, answer in sorted(found)[-_STATEMENTS_IN_A_SENTENCE:]:
        yield sentence[:start], answer


def _opens_block(lead_in: str, text: str) -> bool:
    """Whether a label such as `Answer:` is followed by an explanation, and not by the answer."""
    return lead_in.endswith(":") and not (_is_short(text) or cues.LEADING_ANSWER.search(plain(text)))


def _is_short(text: str, most_words: int = 3) -> bool:
    return len(re.findall(r"\b[A-Za-z]{2,}", plain(text))) <= most_words and not cues.STEP.search(text)
