"""Compare the words of texts, and find what a sentence asserts."""

import re
from collections.abc import Iterable
from functools import lru_cache

from scoring.answers.markup import plain
from scoring.answers.visible import respelled

#: The stems of words that do not tell one question or choice from another.
FILLER = frozenset(
    re.findall(
        r"\w+",
        "the it of to and in is are be will would also than ther thi that "
        "what which how many much find doe do did hav has was s",
    )
)
RESULT_SIGN = re.compile(r"=|≈|\\approx")
COPULA = re.compile(r"\b(?:is|are|was|were|be|equals|gives|yields|get)\b|[是为]")
DENIAL = re.compile(r"\b(?:not|no|none|never|neither|cannot)\b|n't\b", re.IGNORECASE)

_WORD = re.compile(r"(?<![\w)])-(?=\d)|\d++(?:\.\d++)?|[a-z]++|[^\W_]|[√+<>]")
_ENDING = re.compile(r"(?<=\w{3})(?:ing|ly|e[ds]?|s)$")
_PREMISE = re.compile(r"^\W*+(?:if|since|because|given|as|when|after|based on)\b.*?,\s", re.IGNORECASE)
_REASON = re.compile(r",? \b(?:because|since|rather than|instead of)\b.*|, (?:as|not|while|whereas) .*")
_UPSHOT = re.compile(
    r"\b(?:which (?:means|gives|leaves|makes)|for a total of|so|thus|therefore|hence|leaving|giving)\b"
)


def words(text: str) -> list[str]:
    """Lower-case stems, numbers and signs."""
    spelled = re.sub(r"\ba (?=[a-z])|\\[dt]?frac", "", plain(text)).lower()
    return [_stem(word) for word in _WORD.findall(re.sub(r"\\?sqrt", "√", spelled).replace(r"\pi", "π"))]


def closeness(sentences: Iterable[str], question: str) -> list[float]:
    """The share that each has of the words of the question's last sentence."""
    asked = re.split(r"\. |, then ", respelled(question).strip())[-1]
    topic = [word for word in dict.fromkeys(words(asked)) if word not in FILLER]
    # In "What is the sum of ...", the first word counts as much as all the others.
    if re.match(r"what(?:'s| is| was) the", asked, re.IGNORECASE):
        topic += topic[:1] * (len(topic) - 2)
    said = (set(words(sentence)) for sentence in sentences)
    return [sum(word in own for word in topic) / max(len(topic), 1) for own in said]


def main_clause(sentence: str) -> str:
    """Without the premise before it and the reason after it."""
    return _REASON.sub("", _PREMISE.sub("", after_last(_UPSHOT, sentence)))


def after_last(separator: re.Pattern[str], text: str) -> str:
    return separator.split(text)[-1]


@lru_cache(maxsize=10_000)
def _stem(word: str) -> str:
    if "." in word:
        return word.rstrip("0").rstrip(".")
    return _ENDING.sub("", word).replace("pp", "p")
