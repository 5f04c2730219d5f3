"""Corpus BLEU and chrF, with the values of sacreBLEU's defaults as fractions.

sacreBLEU counts n-grams one by one, which is too slow for a large split. Only its tokenizer is used.
"""

from collections.abc import Callable, Sequence
from functools import cache
from itertools import chain

import numpy as np

from scoring.item_scores import Columns, Floats
from scoring.metrics.ngrams import Numbers, shared_ngrams

#: A prediction, and then its references.
Group = Sequence[str]

BLEU_SETTINGS = {"bleu": "13a,exp"}
CHRF_SETTINGS = {"chrf": "nc6,beta2"}
_WORD_ORDERS = 4
_CHARACTER_ORDERS = 6
_BETA = 2


def bleu_statistics(groups: Sequence[Group]) -> Columns:
    tokenize = _word_numbers()
    texts = [list(map(tokenize, group)) for group in groups]
    lengths = np.array([len(group[0]) for group in texts])
    # Of two references that are equally near in length, the shorter.
    nearest = [min((abs(len(one) - len(said)), len(one)) for one in wanted)[1] for said, *wanted in texts]
    shared = shared_ngrams(texts, _WORD_ORDERS, lambda some: np.fromiter(chain.from_iterable(some), np.int64))
    return {
        "bleu.length": np.array(nearest, dtype=np.float64),
        **_named("bleu.said", _ngram_counts(lengths, _WORD_ORDERS)),
        **_named("bleu.shared", shared.T),
    }


def bleu(sums: Columns, count: Floats) -> Floats:
    said, shared = (_by_order(sums, name, _WORD_ORDERS) for name in ("bleu.said", "bleu.shared"))
    # Each further order without a match counts as half as many as the one before.
    smoothed = np.where(shared > 0, shared, 0.5 ** np.cumsum(shared == 0, axis=0))
    brevity = np.minimum(1 - sums["bleu.length"] / said[0], 0)
    score = np.exp(brevity + np.log(smoothed / said).mean(axis=0))
    return np.where((shared[0] > 0) & (said[-1] > 0), score, 0 / count)


def chrf_statistics(groups: Sequence[Group]) -> Columns:
    """Against the reference that gives the best score, which is the column `chrf`."""
    unspaced = (["".join(text.split()) for text in group] for group in groups)
    pairs = [(said, one) for said, *wanted in unspaced for one in wanted]
    lengths = np.array([(len(said), len(wanted)) for said, wanted in pairs]).reshape(-1, 2).T
    said, wanted = (_ngram_counts(one, _CHARACTER_ORDERS) for one in lengths)
    said *= wanted > 0
    shared = shared_ngrams(pairs, _CHARACTER_ORDERS, _character_numbers).T
    scores = _f_score(said, wanted, shared)
    sizes = np.array([len(group) - 1 for group in groups], dtype=np.intp)
    # Rounded, so that of references with equal scores the first is taken.
    best = np.lexsort((-scores.round(12), np.repeat(np.arange(len(sizes)), sizes)))[np.cumsum(sizes) - sizes]
    return {
        "chrf": scores[best],
        **_named("chrf.said", said[:, best]),
        **_named("chrf.wanted", wanted[:, best]),
        **_named("chrf.shared", shared[:, best]),
    }


def chrf(sums: Columns, count: Floats) -> Floats:
    counts = (_by_order(sums, f"chrf.{name}", _CHARACTER_ORDERS) for name in ("said", "wanted", "shared"))
    return _f_score(*counts) + 0 / count


def _f_score(said: Floats, wanted: Floats, shared: Floats) -> Floats:
    """Over the orders of which both sides have n-grams."""
    orders = ((said > 0) & (wanted > 0)).sum(axis=0).clip(min=1)
    precision, recall = ((shared / np.where(one > 0, one, 1)).sum(axis=0) / orders for one in (said, wanted))
    weighted = _BETA**2 * precision + recall
    return np.asarray((1 + _BETA**2) * precision * recall / np.where(weighted > 0, weighted, 1))


def _word_numbers() -> Callable[[str], list[int]]:
    """The tokenizer `13a`. Its rules never look past a space, so each distinct word is split once."""
    from sacrebleu.tokenizers.tokenizer_13a import Tokenizer13a

    split, numbers = Tokenizer13a(), dict[str, int]()  # type: ignore[no-untyped-call]

    @cache
    def of_word(word: str) -> list[int]:
        tokens = [word] if word.isalnum() else split(word).split()
        return [numbers.setdefault(token, len(numbers)) for token in tokens]

    return lambda text: list(chain.from_iterable(map(of_word, text.rstrip().replace("-\n", "").split())))


def _character_numbers(texts: list[str]) -> Numbers:
    """From 0 and without gaps, so that six of them usually fit in one key."""
    points = np.frombuffer("".join(texts).encode("utf-32-le", "surrogatepass"), dtype=np.uint32)
    return np.cumsum(np.bincount(points) > 0, dtype=np.int64)[points] - 1


def _ngram_counts(lengths: Numbers, orders: int) -> Floats:
    return (lengths - np.arange(orders)[:, None]).clip(min=0).astype(np.float64)


def _named(prefix: str, by_order: Floats) -> Columns:
    return {f"{prefix}.{order}": row for order, row in enumerate(by_order, 1)}


def _by_order(sums: Columns, prefix: str, orders: int) -> Floats:
    return np.array([sums[f"{prefix}.{order}"] for order in range(1, orders + 1)])
