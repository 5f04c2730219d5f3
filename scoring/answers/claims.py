"""What a response claims as a whole: all the candidates that it offers, and not only the last."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace

from scoring.answers.commitments import Passage, Weight, commitments
from scoring.answers.cues import LEADING_ANSWER
from scoring.answers.refusals import is_tool_error
from scoring.answers.visible import visible_text

_LABEL = re.compile(r"\A(?:[\s*#]*+(?:(?:final )?answers?|assistant)\**+ ?:\**+\s*+)+", re.IGNORECASE)
_MOST_BARE_WORDS = 4
_BULLET = r"[ *]*+(?:[-•*]|\d\d?[.)]|(?=\(?[A-H][).:]))\**+ ?"
_BULLETS = re.compile(rf"(?:^|(?<=:)\n)\n*+(?:{_BULLET}[^\n]++(?:\n++|$)){{2,}}+", re.MULTILINE)
_FEW_WORDS = r"[^\s:]{1,40}+(?:(?<!\.) [^\s:]{1,40}+)?+"
_OPTION_WITH_TEXT = r"\W{0,3}[A-H]\. \w\w[^\n.]*+\.?$"
#: Lines or sentences of a word or two each.
_FRAGMENTS = re.compile(
    rf"^(?!{_OPTION_WITH_TEXT}){_FEW_WORDS}(?:(?: ?\n++|(?<=\.) ){_FEW_WORDS}(?=[ ]?$|(?<=\.) ))++",
    re.MULTILINE,
)
_SENTENCE = re.compile(r"(?:[^.!?\n。]++|\.(?=\d))++\.?")
#: In one sentence without these, there is nothing to weigh.
_CUE = re.compile(r"answer|boxed|correct|option|choice|\bi\b|n't|not|unable|sorry|, but ")
_SECOND_THOUGHT = re.compile(
    r"alternatively|(?:could|might|may) (?:also|equally|just as)|\bor (?:maybe|perhaps|possibly|it)\b"
    r"|(?:but |[,(.;] ?)(?:maybe|perhaps|possibly)|\. or\b|(?:could|might) be.{0,400}(?:could|might) be"
    r"|(?:also|equally) (?:be )?(?:possible|plausible)"
)
#: A first impression, or a remark on something else.
_DIGRESSION = re.compile(
    r"\b(?:at first\b|I (?:first|initially)|might (?:say|think)|tempting)"
    r"|^\W*+(?:(?:for|in|by) (?:comparison|contrast|reference)|meanwhile)",
    re.IGNORECASE,
)
_CONCESSION = re.compile(r"^(?:(?:even )?though|although|while|whereas) [^,]++, ", re.IGNORECASE)


def without_label(response: str) -> str:
    """Its visible text, after an opening `Answer:`."""
    return _LABEL.sub("", visible_text(response))


def claims(text: str, question: str) -> Iterator[Passage]:
    """The passages of such a text, the surest first. A list is one passage, and a hedge has none."""
    for passage in _passages(text, question):
        # Doubts on the way to a stated answer are settled by it.
        start = max(text.rfind(passage.text), 0) if passage.lead_in else 0
        if _SECOND_THOUGHT.search(text[start:].lower()):
            return
        if passage.weight < Weight.FINAL and _DIGRESSION.search(passage.text):
            continue
        conceded = _CONCESSION.match(passage.text)
        yield replace(passage, text=passage.text[conceded.end() :]) if conceded else passage
        if passage.weight == Weight.FINAL:
            return


def _passages(text: str, question: str) -> Iterable[Passage]:
    """Most answers have one passage, and weighing it would take most of the time."""
    if _SENTENCE.fullmatch(text) and not _CUE.search(text.lower()) and not is_tool_error(text):
        is_stated = text.count(" ") < _MOST_BARE_WORDS or bool(LEADING_ANSWER.search(text))
        return [Passage(text, Weight.FINAL, is_stated)]
    return commitments(_FRAGMENTS.sub(_in_one_line, _BULLETS.sub(_in_one_line, text)).strip(), question)


def _in_one_line(block: re.Match[str]) -> str:
    lines = re.split(r"\n++" if "\n" in block[0] else r"(?<=\.) ", block[0].strip())
    entries = (re.sub(r"^[ *]*+(?:[-•*]|\d\d?[.)]) ", "", line).strip(" .,;") for line in lines)
    return " " + "; ".join(re.sub(r"^([A-H])\. ", r"\1) ", entry) for entry in entries) + "\n"
