"""bert-score itself, to check the default engine against. It uses no cache."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import count
from types import SimpleNamespace
from typing import Any

import torch
from bert_score.utils import bert_cos_score_idf
from transformers import RobertaConfig, RobertaModel, RobertaTokenizer
from transformers.utils import logging

from scoring.benchmark import Progress
from scoring.metrics.bertscore.files import fetch_model
from scoring.metrics.bertscore.spec import LAYERS, MAX_TOKENS, WEIGHTLESS_IDS
from scoring.metrics.references import Pair

_BATCH_TEXTS = 64

_loaded: tuple[Any, SimpleNamespace] | None = None


def score(pairs: Sequence[Pair], progress: Progress) -> dict[Pair, Sequence[float]]:
    """F1, precision and recall of pairs of stripped texts, none of them blank."""
    if not pairs:
        return {}
    model, tokenizer = _loaded or _load(progress)
    predictions, references = map(list, zip(*pairs, strict=True))
    weights = defaultdict(lambda: 1.0, dict.fromkeys(WEIGHTLESS_IDS, 0.0))
    texts = len({*predictions, *references})
    # bert-score has no callback, so the model reports each batch that has passed it.
    done = count(_BATCH_TEXTS, _BATCH_TEXTS)
    with model.register_forward_hook(lambda *_: progress("BERTScore", min(next(done), texts), texts)):
        table = bert_cos_score_idf(
            model, references, predictions, tokenizer, weights, batch_size=_BATCH_TEXTS, device=model.device
        )
    return {
        pair: (f1, precision, recall)
        for pair, (precision, recall, f1) in zip(pairs, table.tolist(), strict=True)
    }


def _load(progress: Progress) -> tuple[Any, SimpleNamespace]:
    global _loaded
    files = fetch_model(progress)
    # Otherwise it draws a bar and lists every weight of the layers that are left out.
    logging.set_verbosity_error()  # type: ignore[no-untyped-call]
    logging.disable_progress_bar()  # type: ignore[no-untyped-call]
    config = RobertaConfig.from_json_file(files.config)
    config.num_hidden_layers = LAYERS
    model: Any = RobertaModel.from_pretrained(files.weights.parent, config=config, add_pooling_layer=False)
    tokenizer = RobertaTokenizer.from_pretrained(files.tokenizer.parent)
    # transformers 5 ignores bert-score's request for a leading space, so it gets a stand-in that adds one.
    spaced = SimpleNamespace(model_max_length=MAX_TOKENS, pad_token_id=tokenizer.pad_token_id)
    spaced.encode = lambda text, **options: tokenizer.encode(" " + text, **options)
    _loaded = model.to("cuda" if torch.cuda.is_available() else "cpu"), spaced
    return _loaded
