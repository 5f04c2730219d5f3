"""BERTScore. torch is imported only once a pair is not in the cache."""

from collections.abc import Sequence

from scoring.benchmark import GradingContext
from scoring.data import Gold
from scoring.item_scores import Floats
from scoring.metrics.bertscore import tuned
from scoring.metrics.bertscore.spec import DEFAULT_MODEL, MODELS, NAMES, Model, model_named
from scoring.metrics.bertscore.tuned import load_model
from scoring.metrics.references import Pair, as_columns

__all__ = [
    "DEFAULT_MODEL",
    "MODELS",
    "NAMES",
    "SETTINGS",
    "bert_scores",
    "embed_gold",
    "load_model",
    "model_named",
]

SETTINGS = DEFAULT_MODEL.settings


def bert_scores(
    pairs: Sequence[Pair], context: GradingContext, model: Model = DEFAULT_MODEL
) -> dict[str, Floats]:
    """A pair with a blank side scores 0."""
    cleaned = [(_clean(prediction), _clean(reference)) for prediction, reference in pairs]
    rows: dict[Pair, Sequence[float]] = dict.fromkeys(cleaned, (0.0, 0.0, 0.0))
    filled = [pair for pair in rows if all(pair)]
    if context.engine == "reference":
        from scoring.metrics.bertscore import reference

        rows.update(reference.score(filled, context.progress, model))
    else:
        rows.update(tuned.score(filled, context, model))
    return as_columns(NAMES, cleaned, rows)


def embed_gold(gold: Gold, context: GradingContext, model: Model = DEFAULT_MODEL) -> None:
    """Fill the cache with the texts that every submission will be compared with."""
    if context.cache_dir and context.engine == "tuned":
        texts = {_clean(answer) for item in gold.items for answer in item.answers}
        tuned.store_embeddings(sorted(texts - {""}), context, model)


def _clean(text: str) -> str:
    # JSON can spell half of a surrogate pair, which no tokenizer accepts.
    return text.strip().encode(errors="replace").decode()
