"""The default engine: score each pair once and embed each text once, a bounded part at a time."""

import struct
import threading
from collections.abc import Callable, Iterator, Sequence
from typing import TYPE_CHECKING, TypeVar

from scoring.benchmark import GradingContext, Progress, no_progress
from scoring.metrics.bertscore.cache import Cache, Texts
from scoring.metrics.bertscore.embedding import Embedding
from scoring.metrics.bertscore.files import fetch_model
from scoring.metrics.references import Pair

if TYPE_CHECKING:
    from scoring.metrics.bertscore.encoder import Encoder

T = TypeVar("T")

#: The tokens whose embeddings are in memory together, at 4 KB each.
_PART_TOKENS = 40_000
_ROW = struct.Struct("<3d")

_encoder: "Encoder | None" = None
_loading = threading.Lock()


def load_model(progress: Progress = no_progress) -> None:
    """Download the model if it is absent, and load it unless this process already has.

    Raises `ModelUnavailable`.
    """
    _loaded_encoder(progress)


def score(pairs: Sequence[Pair], context: GradingContext) -> dict[Pair, Sequence[float]]:
    """F1, precision and recall of distinct pairs of stripped texts, none of them blank."""
    cache = Cache(context.cache_dir)
    # In equal texts, every token is its own best match.
    rows: dict[Pair, Sequence[float]] = {pair: (1.0, 1.0, 1.0) for pair in pairs if pair[0] == pair[1]}
    stored = cache.read([pair for pair in pairs if pair not in rows])
    rows.update({pair: _ROW.unpack(row) for pair, row in stored.items()})

    missing = sorted(pair for pair in pairs if pair not in rows)
    for part, report in _parts(missing, "BERTScore", context.progress):
        embeddings = _embeddings([text for pair in part for text in pair], cache, context.progress, report)
        rows.update({pair: embeddings[pair[0]].compare(embeddings[pair[1]]) for pair in part})
        cache.write({pair: _ROW.pack(*rows[pair]) for pair in part})
        del embeddings
    return rows


def store_embeddings(texts: Sequence[str], context: GradingContext) -> None:
    cache = Cache(context.cache_dir)
    for part, report in _parts([(text,) for text in texts], "Embedding the gold", context.progress):
        _embeddings([text for (text,) in part], cache, context.progress, report)


def _embeddings(
    texts: Sequence[str], cache: Cache, progress: Progress, report: Callable[[float], None]
) -> dict[str, Embedding]:
    """From the cache, or else from the model. `report` hears what share of the work is done."""
    distinct = dict.fromkeys(texts)
    stored = cache.read([(text,) for text in distinct])
    embeddings = {text: Embedding.from_bytes(data) for (text,), data in stored.items()}

    encoder = _loaded_encoder(progress)
    ids = {text: encoder.tokenize(text) for text in distinct if text not in embeddings}
    for pack in encoder.embed(ids):
        embeddings.update(pack)
        cache.write({(text,): embedding.to_bytes() for text, embedding in pack.items()})
        report(len(embeddings) / len(distinct))
    return embeddings


def _loaded_encoder(progress: Progress) -> "Encoder":
    global _encoder
    with _loading:
        if _encoder is None:
            files = fetch_model(progress)
            from scoring.metrics.bertscore.encoder import Encoder

            _encoder = Encoder(files, progress)
        return _encoder


def _parts(
    work: Sequence[Texts], step: str, progress: Progress
) -> Iterator[tuple[list[Texts], Callable[[float], None]]]:
    """Parts that fit in memory, each with a callback that takes the share of it that is done."""

    def tokens(texts: Texts) -> int:
        return sum(len(_loaded_encoder(progress).tokenize(text)) for text in texts)

    def report(share: float) -> None:
        progress(step, round(share * len(work)), len(work))

    done = 0
    for part in _fill(work, tokens, _PART_TOKENS):
        yield part, _within(report, done, len(part), len(work))
        done += len(part)
        progress(step, done, len(work))


def _within(report: Callable[[float], None], start: int, size: int, total: int) -> Callable[[float], None]:
    return lambda share: report((start + share * size) / total)


def _fill(things: Sequence[T], size: Callable[[T], int], capacity: int) -> Iterator[list[T]]:
    group: list[T] = []
    used = 0
    for thing in things:
        needed = size(thing)
        if group and used + needed > capacity:
            yield group
            group, used = [], 0
        group.append(thing)
        used += needed
    if group:
        yield group
