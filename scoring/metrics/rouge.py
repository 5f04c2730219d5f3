"""ROUGE-1 and ROUGE-L, with the values of rouge-score and its stemmer."""

from collections import Counter
from collections.abc import Callable, Sequence
from functools import cache

from rapidfuzz.distance import LCSseq

from scoring.benchmark import GradingContext
from scoring.item_scores import Floats
from scoring.metrics.references import Pair, as_columns, with_f1

NAMES = ("rouge1.f1", "rouge1.precision", "rouge1.recall", "rougeL.f1", "rougeL.precision", "rougeL.recall")
SETTINGS = {"rouge": "rouge-score", "stemming": "porter"}

_PAIRS_PER_REPORT = 500


def rouge_scores(pairs: Sequence[Pair], context: GradingContext) -> dict[str, Floats]:
    tokenize = _tokenizer()
    distinct = dict.fromkeys(pairs)
    rows = {}
    for done, (prediction, reference) in enumerate(distinct):
        if done % _PAIRS_PER_REPORT == 0:
            context.progress("ROUGE", done, len(distinct))
        rows[prediction, reference] = _score(tokenize(prediction), tokenize(reference))
    return as_columns(NAMES, pairs, rows)


def _tokenizer() -> Callable[[str], list[str]]:
    """rouge-score's tokenizer, stemming each word and splitting each text only once."""
    from rouge_score.tokenizers import DefaultTokenizer

    split, stem = DefaultTokenizer().tokenize, cache(DefaultTokenizer(use_stemmer=True).tokenize)
    return cache(lambda text: [token for word in split(text) for token in stem(word)])


def _score(prediction: list[str], reference: list[str]) -> tuple[float, ...]:
    def shares(matched: int) -> tuple[float, float, float]:
        return with_f1(matched / max(len(prediction), 1), matched / max(len(reference), 1))

    shared_words = (Counter(prediction) & Counter(reference)).total()
    # rouge-score fills a table of both lengths in Python, which takes hours on two very long answers.
    longest_subsequence = LCSseq.similarity(prediction, reference)
    return *shares(shared_words), *shares(longest_subsequence)
