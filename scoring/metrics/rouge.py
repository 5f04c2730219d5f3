"""ROUGE-1 and ROUGE-L, with the values of rouge-score and its stemmer."""

from collections.abc import Callable, Sequence
from functools import cache

from rapidfuzz.distance import LCSseq

from scoring.benchmark import GradingContext
from scoring.item_scores import Floats
from scoring.metrics import porter
from scoring.metrics.references import Pair, as_columns, with_f1
from scoring.metrics.tokens import ascii_tokens, shared_tokens, unicode_tokens

NAMES = ("rouge1.f1", "rouge1.precision", "rouge1.recall", "rougeL.f1", "rougeL.precision", "rougeL.recall")
SETTINGS = {"rouge": "rouge-score", "stemming": "porter"}

_PAIRS_PER_REPORT = 500


def rouge_scores(
    pairs: Sequence[Pair], context: GradingContext, *, any_script: bool = False
) -> dict[str, Floats]:
    tokenize = _tokenizer(any_script)
    distinct = dict.fromkeys(pairs)
    rows = {}
    for done, (prediction, reference) in enumerate(distinct):
        if done % _PAIRS_PER_REPORT == 0:
            context.progress("ROUGE", done, len(distinct))
        rows[prediction, reference] = _score(tokenize(prediction), tokenize(reference))
    return as_columns(NAMES, pairs, rows)


def _tokenizer(any_script: bool) -> Callable[[str], list[str]]:
    """Stems each word and splits each text only once. Text in a to z gets the same tokens either way."""
    stem = cache(lambda word: porter.stem(word) if len(word) > 3 and word.isascii() else word)
    split = unicode_tokens if any_script else ascii_tokens
    return cache(lambda text: list(map(stem, split(text))))


def _score(prediction: list[str], reference: list[str]) -> tuple[float, ...]:
    def shares(matched: int) -> tuple[float, float, float]:
        return with_f1(matched / max(len(prediction), 1), matched / max(len(reference), 1))

    shared_words = shared_tokens(prediction, reference)
    # rouge-score fills a table of both lengths in Python, which takes hours on two very long answers.
    longest_subsequence = LCSseq.similarity(prediction, reference)
    return *shares(shared_words), *shares(longest_subsequence)
