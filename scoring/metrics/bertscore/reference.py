"""bert-score itself, as the yardstick for the default engine. It uses no cache."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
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

_loaded: "tuple[Any, _LeadingSpaceTokenizer] | None" = None


class _LeadingSpaceTokenizer:
    """What bert-score needs of a tokenizer. transformers 5 ignores its own request for a leading space."""

    model_max_length = MAX_TOKENS

    def __init__(self, tokenizer: Any) -> None:
        self._tokenizer = tokenizer
        self.pad_token_id = tokenizer.pad_token_id

    def encode(self, text: str, **options: Any) -> Any:
        return self._tokenizer.encode(" " + text, **options)


def score(pairs: Sequence[Pair], progress: Progress) -> dict[Pair, Sequence[float]]:
    """F1, precision and recall of pairs of stripped texts, none of them blank."""
    if not pairs:
        return {}
    model, tokenizer = _loaded or _load(progress)
    predictions, references = map(list, zip(*pairs, strict=True))
    weights = defaultdict(lambda: 1.0, dict.fromkeys(WEIGHTLESS_IDS, 0.0))
    with _reporting(model, len({*predictions, *references}), progress):
        table = bert_cos_score_idf(
            model, references, predictions, tokenizer, weights, batch_size=_BATCH_TEXTS, device=model.device
        )
    return {
        pair: (f1, precision, recall)
        for pair, (precision, recall, f1) in zip(pairs, table.tolist(), strict=True)
    }


def _load(progress: Progress) -> tuple[Any, _LeadingSpaceTokenizer]:
    global _loaded
    files = fetch_model(progress)
    # Otherwise it draws a bar and lists every weight of the layers that are left out.
    logging.set_verbosity_error()  # type: ignore[no-untyped-call]
    logging.disable_progress_bar()  # type: ignore[no-untyped-call]
    config = RobertaConfig.from_json_file(files.config)
    config.num_hidden_layers = LAYERS
    model: Any = RobertaModel.from_pretrained(files.weights.parent, config=config, add_pooling_layer=False)
    tokenizer = RobertaTokenizer.from_pretrained(files.tokenizer.parent)
    _loaded = model.to("cuda" if torch.cuda.is_available() else "cpu"), _LeadingSpaceTokenizer(tokenizer)
    return _loaded


@contextmanager
def _reporting(model: Any, texts: int, progress: Progress) -> Iterator[None]:
    """bert-score has no callback, so each layer reports the texts that have passed it."""
    passed = 0

    def report(layer: Any, inputs: Any, output: Any) -> None:
        nonlocal passed
        passed += len(inputs[0])
        progress("BERTScore", passed // LAYERS, texts)

    with ExitStack() as hooks:
        for layer in model.encoder.layer:
            hooks.enter_context(layer.register_forward_hook(report))
        yield
