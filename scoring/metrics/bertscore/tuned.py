"""The default engine: score each pair once and embed each text once, a bounded part at a time."""

import struct
import threading
from collections.abc import Iterator, Sequence
from itertools import accumulate, groupby
from typing import TYPE_CHECKING

from scoring.benchmark import GradingContext, Progress, no_progress
from scoring.metrics.bertscore.cache import Cache, Texts
from scoring.metrics.bertscore.embedding import Embedding
from scoring.metrics.bertscore.files import fetch_model
from scoring.metrics.bertscore.spec import DEFAULT_MODEL, Model
from scoring.metrics.references import Pair

if TYPE_CHECKING:
    from scoring.metrics.bertscore.encoder import Encoder

#: About how many tokens' embeddings are in memory together, at 4 KB each.
_PART_TOKENS = 40_000
_ROW = struct.Struct("<3d")

_encoder: "Encoder | None" = None
_loading = threading.Lock()


def load_model(progress: Progress = no_progress, model: Model = DEFAULT_MODEL) -> "Encoder":
    """Download the model if it is absent, and load it in place of any other. Raises `ModelUnavailable`."""
    global _encoder
    with _loading:
        if _encoder is None or _encoder.model != model:
            files = fetch_model(progress, model)
            from scoring.metrics.bertscore.encoder import Encoder

            # Or both would be in memory together.
            _encoder = None
            _encoder = Encoder(model, files, progress)
        return _encoder


def score(pairs: Sequence[Pair], context: GradingContext, model: Model) -> dict[Pair, Sequence[float]]:
    """F1, precision and recall of distinct pairs of stripped texts, none of them blank."""
    cache = Cache(context.cache_dir, model)
    rows: dict[Pair, Sequence[float]] = {pair: (1.0, 1.0, 1.0) for pair in pairs if _is_perfect(pair, model)}
    cached = cache.read([pair for pair in pairs if pair not in rows])
    rows.update({pair: _ROW.unpack(row) for pair, row in cached.items()})

    missing = sorted(pair for pair in pairs if pair not in rows)
    for part, embeddings in _embedded_parts(missing, model, cache, "BERTScore", context.progress):
        rows.update({pair: embeddings[pair[0]].compare(embeddings[pair[1]]) for pair in part})
        cache.write({pair: _ROW.pack(*rows[pair]) for pair in part})
    return rows


def store_embeddings(texts: Sequence[str], context: GradingContext, model: Model) -> None:
    work = [(text,) for text in texts]
    for _ in _embedded_parts(
        work, model, Cache(context.cache_dir, model), "Embedding the gold", context.progress
    ):
        pass


def _is_perfect(pair: Pair, model: Model) -> bool:
    """In equal texts every token is its own best match, provided that one has weight.

    A leading space, letter or digit makes such a token. For other texts, the tokenizer has to say.
    """
    return pair[0] == pair[1] and (model.leading_space or pair[0][0].isalnum())


def _embedded_parts(
    work: Sequence[Texts], model: Model, cache: Cache, step: str, progress: Progress
) -> Iterator[tuple[list[Texts], dict[str, Embedding]]]:
    """Parts that fit in memory, each with its texts' embeddings: from the cache, or else from the model."""
    if not work:
        return
    encoder, done = load_model(progress, model), 0
    tokens_so_far = accumulate(sum(len(encoder.tokenize(text)) for text in texts) for texts in work)
    for _, group in groupby(zip(work, tokens_so_far, strict=True), lambda one: one[1] // _PART_TOKENS):
        part = [texts for texts, _ in group]
        distinct = dict.fromkeys(text for texts in part for text in texts)
        cached = cache.read([(text,) for text in distinct])
        embeddings = {text: Embedding.from_bytes(cached.pop((text,)), model) for (text,) in list(cached)}
        ids = {text: encoder.tokenize(text) for text in distinct if text not in embeddings}
        for pack in encoder.embed(ids):
            embeddings.update(pack)
            cache.write({(text,): embedding.to_bytes() for text, embedding in pack.items()})
            progress(step, done + round(len(part) * len(embeddings) / len(distinct)), len(work))
        yield part, embeddings
        # Or two parts would be in memory together.
        embeddings.clear()
        done += len(part)
        progress(step, done, len(work))
