"""Find the item that a prompt asks about. Only input fields are used, so hidden gold has no say."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from typing import Any

from scoring.benchmark import Benchmark
from scoring.data import Item
from scoring.reading.values import as_text

_WORD = re.compile(r"\w+|[-+*/=<>^]")
_LONGEST_PROMPT = 100_000
#: More items with one question than this are not told apart, since each row is compared with them all.
_MOST_ALIKE = 200


class Questions:
    def __init__(self, benchmark: Benchmark, items: Iterable[Item]) -> None:
        self._ids: dict[str, list[str]] = defaultdict(list)
        self._inputs: dict[str, dict[str, Any]] = {}
        self._phrases: dict[str, set[str]] = {}
        self._question_of: dict[str, str] = {}
        for item in items:
            inputs = {name: item.fields.get(name) for name in benchmark.input_fields}
            if (question := _words(as_text(inputs.get(benchmark.question_field)))).strip():
                self._ids[question].append(item.id)
                self._inputs[item.id], self._question_of[item.id] = inputs, question
        counts = Counter(word for question in self._ids for word in set(question.split()))
        self._by_rarest_word: dict[str, list[str]] = defaultdict(list)
        for question in self._ids:
            self._by_rarest_word[min(question.split(), key=counts.__getitem__)].append(question)

    def __bool__(self) -> bool:
        return bool(self._ids)

    def rule_out(self, item_id: str, prompt: str) -> bool:
        """Whether the item has a question, and the prompt lacks it."""
        return self._question_of.get(item_id, "") not in _words(prompt)

    def items_asked(self, prompt: str, details: str) -> list[str]:
        """Those with the longest question in the prompt; of several, those whose other inputs fit best."""
        text = _words(prompt)
        likely = (one for word in set(text.split()) for one in self._by_rarest_word.get(word, ()))
        if not (asked := [question for question in likely if question in text]):
            return []
        ids = self._ids[max(asked, key=lambda question: (len(question), text.rfind(question)))]
        if not 1 < len(ids) <= _MOST_ALIKE:
            return ids
        text += _words(details)
        fits = {item_id: self._fit(item_id, text) for item_id in ids}
        best = max(fits.values())
        return [item_id for item_id in ids if fits[item_id] == best]

    def _fit(self, item_id: str, text: str) -> tuple[int, int]:
        if item_id not in self._phrases:
            phrases = (phrase for value in self._inputs[item_id].values() for phrase in _phrases(value))
            self._phrases[item_id] = set(filter(str.strip, map(_words, phrases)))
        found = sum(phrase in text for phrase in self._phrases[item_id])
        return found - len(self._phrases[item_id]), found


def _words(text: str) -> str:
    """Without case, punctuation and spacing, which prompt templates change."""
    return f" {' '.join(_WORD.findall(text[:_LONGEST_PROMPT].casefold()))} "


def _phrases(value: Any) -> Iterator[str]:
    if isinstance(value, dict):
        yield from (f"{name} {as_text(one)}" for name, one in value.items() if one is not None)
    else:
        yield from map(as_text, value if isinstance(value, list) else [value])
