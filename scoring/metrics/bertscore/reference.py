"""bert-score itself, to check the default engine against. It uses no cache."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import count
from types import SimpleNamespace
from typing import Any

import torch
from bert_score.utils import bert_cos_score_idf
from transformers import AutoConfig, AutoModel, AutoTokenizer
from transformers.utils import logging

from scoring.benchmark import Progress
from scoring.metrics.bertscore.files import fetch_model
from scoring.metrics.bertscore.spec import DEFAULT_MODEL, MAX_TOKENS, Model
from scoring.metrics.references import Pair

_BATCH_TEXTS = 64

#: At most one.
_loaded: dict[str, tuple[Any, SimpleNamespace]] = {}


def score(
    pairs: Sequence[Pair], progress: Progress, model: Model = DEFAULT_MODEL
) -> dict[Pair, Sequence[float]]:
    """F1, precision and recall of pairs of stripped texts, none of them blank."""
    if not pairs:
        return {}
    network, tokenizer = _loaded.get(model.name) or _load(model, progress)
    predictions, references = map(list, zip(*pairs, strict=True))
    weights = defaultdict(lambda: 1.0, {tokenizer.cls_token_id: 0.0, tokenizer.sep_token_id: 0.0})
    texts = len({*predictions, *references})
    # bert-score has no callback, so the model reports each batch that has passed it.
    done = count(_BATCH_TEXTS, _BATCH_TEXTS)
    with network.register_forward_hook(lambda *_: progress("BERTScore", min(next(done), texts), texts)):
        table = bert_cos_score_idf(
            network,
            references,
            predictions,
            tokenizer,
            weights,
            batch_size=_BATCH_TEXTS,
            device=network.device,
        )
    # For a text in which no token has weight, bert-score gives an F1 of 0 but may leave a NaN beside it.
    table[table.isnan().any(dim=1)] = 0
    return {
        pair: (f1, precision, recall)
        for pair, (precision, recall, f1) in zip(pairs, table.tolist(), strict=True)
    }


def _load(model: Model, progress: Progress) -> tuple[Any, SimpleNamespace]:
    files = fetch_model(progress, model)
    _loaded.clear()
    # Otherwise it draws a bar and lists every weight of the layers that are left out.
    logging.set_verbosity_error()  # type: ignore[no-untyped-call]
    logging.disable_progress_bar()  # type: ignore[no-untyped-call]
    config = AutoConfig.from_pretrained(files.config, num_hidden_layers=model.layer)
    network = AutoModel.from_pretrained(files.weights.parent, config=config, add_pooling_layer=False)
    tokenizer: Any = AutoTokenizer.from_pretrained(files.tokenizer.parent, config=config, do_lower_case=False)
    # transformers 5 ignores bert-score's request for a leading space, so it gets a stand-in that adds one.
    spaced = SimpleNamespace(
        model_max_length=MAX_TOKENS,
        pad_token_id=tokenizer.pad_token_id,
        cls_token_id=tokenizer.cls_token_id,
        sep_token_id=tokenizer.sep_token_id,
        encode=lambda text, **options: tokenizer.encode(model.spaced(text), **options),
    )
    _loaded[model.name] = network.to("cuda" if torch.cuda.is_available() else "cpu"), spaced
    return _loaded[model.name]
