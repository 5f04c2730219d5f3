"""The default engine: score each pair once and embed each text once, a bounded batch at a time."""

import functools
import struct
import threading
from collections.abc import Callable, Iterator, Sequence
from itertools import accumulate, chain, groupby
from typing import TYPE_CHECKING

from scoring.benchmark import GradingContext, Progress, no_progress
from scoring.metrics.bertscore.cache import Cache, Texts
from scoring.metrics.bertscore.embedding import Embedding
from scoring.metrics.bertscore.files import fetch_model
from scoring.metrics.bertscore.sharing import SharingContext, Wordy, parts_of
from scoring.metrics.bertscore.spec import DEFAULT_MODEL, Model
from scoring.metrics.references import Pair

if TYPE_CHECKING:
    from scoring.metrics.bertscore.encoder import Encoder

#: About how many tokens' embeddings are in memory together, at 4 KB each.
_BATCH_TOKENS = 40_000
#: In a round each core takes one pack. A short run may have to wait for one part.
_ROUNDS_IN_A_PART = 2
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
    if isinstance(context, SharingContext) and context.found:
        shared = {pair: context.found[pair] for pair in pairs if pair in context.found}
        cache.write({pair: _ROW.pack(*row) for pair, row in shared.items()})
        rows.update(shared)
    cached = cache.read([pair for pair in pairs if pair not in rows])
    rows.update({pair: _ROW.unpack(row) for pair, row in cached.items()})
    if not (missing := sorted(pair for pair in pairs if pair not in rows)):
        return rows

    encoder = load_model(context.progress, model)
    tokens = _token_counter(encoder)
    if isinstance(context, SharingContext) and context.found is None:
        parts = parts_of(missing, tokens, encoder.pack_tokens, _ROUNDS_IN_A_PART * encoder.packs_at_once)
        if len(parts) > 1:
            raise Wordy(parts, {pair: rows[pair] for pair in cached})
    done = 0
    for batch in _batches(missing, tokens, _BATCH_TOKENS):
        texts = dict.fromkeys(chain(*batch))
        stored = cache.read([(text,) for text in texts])
        known = {text: Embedding.from_bytes(stored.pop((text,)), model) for (text,) in list(stored)}
        for pack in _embed([text for text in texts if text not in known], encoder, cache):
            known.update(pack)
            context.progress("BERTScore", done + round(len(batch) * len(known) / len(texts)), len(missing))
        rows.update({pair: known[pair[0]].compare(known[pair[1]]) for pair in batch})
        cache.write({pair: _ROW.pack(*rows[pair]) for pair in batch})
        # Or two batches would be in memory together.
        known.clear()
        done += len(batch)
        context.progress("BERTScore", done, len(missing))
    return rows


def store_embeddings(texts: Sequence[str], context: GradingContext, model: Model) -> None:
    """It reports while no pack is under way, so a caller that then breaks it off loses no work or time."""
    if not texts:
        return
    encoder, cache = load_model(context.progress, model), Cache(context.cache_dir, model)
    tokens, done = _token_counter(encoder), 0
    for batch in _batches([(text,) for text in texts], tokens, _BATCH_TOKENS):
        stored = set(cache.read(batch))
        done += len(stored)
        context.progress("Embedding the gold", done, len(texts))
        new = [one for one in batch if one not in stored]
        for one_round in _batches(new, tokens, encoder.packs_at_once * encoder.pack_tokens):
            done += sum(map(len, _embed(list(chain(*one_round)), encoder, cache)))
            context.progress("Embedding the gold", done, len(texts))


def _is_perfect(pair: Pair, model: Model) -> bool:
    """In equal texts every token is its own best match, provided that one has weight.

    A leading space, letter or digit makes such a token. For other texts, the tokenizer has to say.
    """
    return pair[0] == pair[1] and (model.leading_space or pair[0][0].isalnum())


def _token_counter(encoder: "Encoder") -> Callable[[str], int]:
    return functools.cache(lambda text: len(encoder.tokenize(text)))


def _batches(work: Sequence[Texts], tokens: Callable[[str], int], size: int) -> Iterator[list[Texts]]:
    """Of about `size` tokens each."""
    tokens_so_far = accumulate(sum(map(tokens, texts)) for texts in work)
    for _, group in groupby(zip(work, tokens_so_far, strict=True), lambda one: one[1] // size):
        yield [texts for texts, _ in group]


def _embed(texts: Sequence[str], encoder: "Encoder", cache: Cache) -> Iterator[dict[str, Embedding]]:
    for pack in encoder.embed({text: encoder.tokenize(text) for text in texts}):
        cache.write({(text,): embedding.to_bytes() for text, embedding in pack.items()})
        yield pack
