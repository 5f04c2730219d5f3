"""The answer in a wordy text, written as gold would have it."""

import re
from collections.abc import Iterator

from scoring.answers.choices import Choices
from scoring.answers.claims import claims, without_label
from scoring.answers.commitments import Passage
from scoring.answers.markup import plain
from scoring.answers.quantities import claimed_quantity, lone_quantity
from scoring.answers.refusals import calls_unanswerable
from scoring.answers.selections import choices_in
from scoring.answers.wording import closeness, main_clause
from scoring.benchmark import Benchmark
from scoring.data import Item
from scoring.metrics.answer_accuracy import is_right
from scoring.metrics.answer_match import read_options

_MOST_WORDS = 4
_VERB = re.compile(r" (?:is|are|was|were|has|have|shows|represents) ")
_ARTICLE = re.compile(r"^(?:[Tt]he|[Aa]n?) (?=\w)(?!and |or )")
_EMPTY_SUBJECT = re.compile(r"it|they|there|this", re.IGNORECASE)
_ASKS_FOR_A_NUMBER = re.compile(r"how (?:many|much)|\b(?:value|number|percentage|approximate)", re.IGNORECASE)


def short_answer(benchmark: Benchmark, item: Item, response: str) -> str | None:
    """A few words against which the rules would accept the response. None where it gives no such words."""
    view, text = benchmark.view(item.fields), without_label(response)
    options = dict(view.options)
    if benchmark.unanswerable and calls_unanswerable(text):
        forms = iter([benchmark.unanswerable])
    else:
        by_letter = any(map(read_options, item.answers))
        forms = filter(_is_short, _forms(text, view.question, options if by_letter else {}))
    return next((form for form in forms if is_right(response, form, view.question, options)), None)


def _forms(text: str, question: str, options: Choices) -> Iterator[str]:
    """Those that are nearest to its own wording come first."""
    passages = list(claims(text, question))
    for passage in passages if options else ():
        if (letters := choices_in(passage, options)) <= options.keys():
            yield ",".join(sorted(letters))
    if len(text.split()) > 1:
        yield from ("Yes", "No")
    if passages:
        yield _unmarked(text).removesuffix(".")
    for passage in passages:
        part = _answering_part(passage, question)
        has_a_number = _ASKS_FOR_A_NUMBER.search(question) or re.match(r"-?\d\S* (?:at|for|in) ", part)
        if has_a_number and (said := claimed_quantity(passages, question)) and said.low == said.high:
            yield f"{said.low:.12g}{'%' if said.is_percent else ''}"
        yield part


def _answering_part(passage: Passage, question: str) -> str:
    """Of the two sides of its verb, the one that does not repeat the question."""
    clause = _unmarked(main_clause(passage.text)).strip(" .!")
    sides = _VERB.split(clause, maxsplit=1)
    if len(sides) == 1:
        return clause if passage.is_stated else ""
    subject, rest = closeness(sides, question)
    if _EMPTY_SUBJECT.fullmatch(sides[0]) or subject > rest:
        return _ARTICLE.sub("", sides[1])
    return _ARTICLE.sub("", sides[0]) if rest > subject else ""


def _unmarked(text: str) -> str:
    """Without markup, but with its percent signs."""
    return "%".join(map(plain, re.split(r"\\?%", text)))


def _is_short(form: str) -> bool:
    """A list may have any number of short entries."""
    entries = re.split(r", (?:and )?| and ", form)
    is_brief = all(0 < len(entry.split()) <= _MOST_WORDS for entry in entries)
    return bool(lone_quantity(form)) or (is_brief and not _VERB.search(form) and "\n" not in form)
