"""Whether a sentence asserts a short phrase, or a list of them, and nothing beside it."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import pairwise

from scoring.answers.markup import plain
from scoring.answers.wording import COPULA, FILLER, after_last, closeness, main_clause

Words = Sequence[str]

#: A hyphen or a plus joins a word: `LSTM` is not in `Bi-LSTM`.
_WORD = re.compile(r"\w++(?:(?:[-+&]|(?<=\d)\.(?=\d))\w++)*+\+*+|(?<!\w)-(?=\d)|[,;/=<>]|[^\x00-\u2bff\w]")
_JOINT_OR_PLURAL = re.compile(r"(?<=.)[-_]|(?<=\w{3})s$")
_ARTICLES = frozenset(["the", "an", "both"])
_SEPARATORS = frozenset([",", ";", "/", "and", "or", "nor", "versus", "vs"])
_MOST_ENTRY_WORDS = 3
_ASIDE = re.compile(r" \([^()]*+\)")
_NAMING = r"(?:represent|show|display|denote|indicate|correspond|refer|stand|mean|label|mark|name|call)"
_PREDICATE = re.compile(rf"{COPULA.pattern}|: |\b(?:include[sd]?|(?:represent|show|display|denote)s)\b")
#: A clause about something else, unless it says what the answer is called.
_SIDE_CLAUSE = re.compile(
    rf", which (?!is|are|was|were|has|have|{_NAMING})[^,;]*+"
    rf"|, (?:which (?:is|are) )?(?:(?!{_NAMING})\w++(?<=ed) (?:from|by|to)|next to|beside)\b[^,;]*+"
    r"|, with [^,;]{1,60} (?:behind|second|next)\b"
    rf"| \([^()]{{1,60}}? (?:is|are|has|have|{_NAMING}s) [^()]*+\)"
)
_NEXT_CLAUSE = re.compile(
    rf"(?:; |, and )(?!it |th(?:is|at|ey) )(?=[^,;]{{1,60}}?(?:{_PREDICATE.pattern}| ha(?:s|ve) ))"
    r"|, (?=\w++: )|, with | but "
)
#: What follows these is compared with the answer, or denied.
_SET_APART = re.compile(
    r"\b(?:than|compared (?:to|with)|followed by|outperform\w*+|exceeds?|beats?|surpass\w*+|unlike|except"
    r"|whereas|while)\b[^,;]*+(?:, which [^,;]*+)?"
)
_DENIAL = re.compile(r"\b(?:not|no|never|neither|none|cannot|anything but|wrong|incorrect)\b|n't\b")
_COLOURS = frozenset(
    re.findall(
        r"\w+", "red blue green yellow orange purple pink black white gray brown cyan magenta violet teal"
    )
)


# One answer is spelled several times over. Callers do not change the list.
@lru_cache(maxsize=16)
def spelling(text: str) -> list[str]:
    """Its words and separators, without case, accents, hyphens, articles and plural endings."""
    signs = plain(text).replace(" & ", " and ").replace(r"\langle", "<").replace(r"\rangle", ">")
    folded = unicodedata.normalize("NFKD", signs.casefold())
    letters = re.sub(r"[\u0300-\u036f]|(?<=_)\{(\w++)\}", r"\1", folded).replace("grey", "gray")
    words = (_JOINT_OR_PLURAL.sub("", word) for word in _WORD.findall(letters))
    return [word for word in words if word not in _ARTICLES]


def asserts(sentence: str, phrase: str, question: str) -> bool:
    wanted, asked = spelling(phrase), spelling(question)
    if not wanted:
        return False
    if "".join(spelling(sentence)) == "".join(wanted):
        return True
    claim, entries = _claim(sentence, phrase), _entries(wanted)
    if len(entries) == 1 and not _NEXT_CLAUSE.search(phrase):
        claim = _asked_clause(claim, question)
    said = spelling(claim)
    if {*_DENIAL.findall(claim)} - {*_DENIAL.findall(f"{phrase} {question}".lower())}:
        return False
    if {"or", "either"} & {*said} - {*wanted}:
        return False
    # A remark in brackets is set aside, unless the phrase is in it.
    forms = dict.fromkeys((_ASIDE.sub("", claim), claim))
    if len(entries) > 1:
        lists = (_entries(spelling(part)) for form in forms for part in (after_last(_PREDICATE, form), form))
        return any(_pairs_up(entries, listed) for listed in lists) or _runs_together(entries, said)
    if _COLOURS & {*wanted} and _COLOURS & {*said} - {*wanted, *asked}:
        return False
    wanted = _core(wanted, asked)
    form = next((one for one in forms if any(_places(wanted, spelling(one)))), "")
    return _stands_alone(wanted, spelling(form), spelling(after_last(_PREDICATE, form)), asked)


def _claim(sentence: str, phrase: str) -> str:
    """In lower case, without what it says of other things."""
    claim = _SET_APART.sub("", re.sub(r"\bnot .*? but ", "", main_clause(sentence).lower()))
    return _SIDE_CLAUSE.sub(
        lambda clause: clause[0] if clause[0].rstrip(".") in phrase.lower() else "", claim
    )


def _asked_clause(claim: str, question: str) -> str:
    """The one with the most of the question's words; if none stands out, all."""
    if len(clauses := _NEXT_CLAUSE.split(claim)) == 1:
        return claim
    shares = closeness(clauses, question)
    return clauses[shares.index(max(shares))] if shares.count(max(shares)) == 1 else claim


def _stands_alone(wanted: Words, said: Words, predicate: Words, asked: Words) -> bool:
    topic = {*asked} - FILLER - _SEPARATORS
    if len(predicate) < len(said) and any(_places(wanted, asked)) and not topic & {*predicate}:
        # The sentence repeats the question up to its verb.
        said = predicate
    others = [word for word in said if word not in wanted and word not in _SEPARATORS]
    is_sentence = len(predicate) < len(said) or FILLER & {*others} or len(topic & {*others}) > 1
    # Without a sentence, it may have a noun beside it, but not another name that the question offers.
    nouns = _asked_for(asked) | {word for before, word in pairwise(asked) if before == wanted[-1]}
    rivals = topic - nouns if any(_places(wanted, asked)) else set()
    if not is_sentence and (len(others) > 1 or rivals & {*others}):
        return False
    return any(not _is_listed(said[:start], said[end:]) for start, end in _places(wanted, said))


def _is_listed(before: Words, after: Words) -> bool:
    """A comma may instead end what introduces a sentence, or begin a remark."""
    if (_SEPARATORS - {","}) & {*before[-1:], *after[:2]}:
        return True
    if "," in after[:2]:
        return any(len(entry) <= _MOST_ENTRY_WORDS for entry in _entries(after[after.index(",") :])[:1])
    return "," in before[-1:] and len(after) <= 1


def _core(wanted: list[str], asked: Words) -> list[str]:
    """`DiCoh` answers "Which model ...?" as `DiCoh model` does."""
    named = _asked_for(asked)
    core = wanted[wanted[0] in named : len(wanted) - (wanted[-1] in named)]
    return core or wanted


def _asked_for(asked: Words) -> set[str]:
    return {*re.findall(r"\b(?:which|what|name of) (\S++)", " ".join(asked))} - FILLER


def _places(wanted: Words, said: Words) -> Iterator[tuple[int, int]]:
    """Where it is, however it is spaced."""
    target = "".join(wanted)
    for start in range(len(said)):
        joined, end = said[start], start + 1
        while joined != target and target.startswith(joined) and end < len(said):
            joined, end = joined + said[end], end + 1
        if joined == target:
            yield start, end


def _entries(words: Words) -> list[list[str]]:
    entries: list[list[str]] = [[]]
    for word in words:
        if word in _SEPARATORS:
            entries.append([])
        else:
            entries[-1].append(word)
    return [entry for entry in entries if entry]


def _pairs_up(wanted: list[list[str]], listed: list[list[str]]) -> bool:
    """Each wanted entry takes the shortest listed one that holds it, and none is left."""
    left = sorted(listed, key=len)
    for entry in sorted(wanted, key=len, reverse=True):
        if (taken := next((one for one in left if any(_places(entry, one))), None)) is None:
            return False
        left.remove(taken)
    return not left


def _runs_together(wanted: list[list[str]], said: Words) -> bool:
    """A list with only spaces between its entries."""
    return sorted(word for entry in wanted for word in entry) == sorted(said)
