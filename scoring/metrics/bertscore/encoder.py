"""The first layers of BERT or RoBERTa, over texts laid end to end.

Each core takes a pack of texts through all the layers on its own. torch's threads would instead spin at a
barrier in every product, which is several times slower as soon as another process wants a core.

A text's vectors must not depend on its neighbours, even in the last bit, or equal predictions could rank
apart. On one thread, oneDNN sums each row in the same order whatever the other rows are. OpenBLAS is a
tenth to a quarter faster, but does not.
"""

import json
from collections.abc import Callable, Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import partial
from itertools import groupby
from pathlib import Path

import torch
from safetensors import safe_open
from tokenizers import Tokenizer
from torch import Tensor
from torch.nn import functional

from scoring.benchmark import Progress
from scoring.metrics.bertscore.embedding import Embedding
from scoring.metrics.bertscore.files import ModelFiles
from scoring.metrics.bertscore.spec import MAX_TOKENS, Model

#: Enough rows for the products to run at full speed, and few enough to stay in the processor's cache.
_PACK_TOKENS = 384
#: oneDNN compiles and caches a routine for each row count, so only multiples of this are used.
_ROW_STEP = 16
_PACKS_AT_ONCE_ON_CUDA = 50
_HEAD_WIDTH = 64
_ROBERTA_PAD_ID = 1

Transform = Callable[[Tensor], Tensor]


class Encoder:
    def __init__(self, model: Model, files: ModelFiles, progress: Progress) -> None:
        self.model = model
        self._tokenizer = Tokenizer.from_file(str(files.tokenizer))
        self._tokenizer.enable_truncation(MAX_TOKENS)
        self._device = "cuda" if torch.cuda.is_available() else "cpu"
        self._threads = torch.get_num_threads() if self._device == "cpu" else 1
        self.pack_tokens = _PACK_TOKENS
        #: About as many as it embeds in a second or two.
        self.packs_at_once = self._threads if self._device == "cpu" else _PACKS_AT_ONCE_ON_CUDA
        config = json.loads(files.config.read_text())
        part = partial(_Weights, files.weights, self._device, model.architecture, config["layer_norm_eps"])
        weights = part("embeddings")
        self._words = weights.tensor("word_embeddings.weight")
        self._positions = weights.tensor("position_embeddings.weight")
        self._token_type = weights.tensor("token_type_embeddings.weight")[0]
        self._norm = weights.norm("LayerNorm")
        self._layers = []
        for number in range(model.layer):
            self._layers.append(_Layer(part(f"encoder.layer.{number}")))
            progress("Loading the model", number + 1, model.layer)

    def tokenize(self, text: str) -> list[int]:
        ids: list[int] = self._tokenizer.encode(self.model.spaced(text)).ids
        return ids

    def embed(self, texts: Mapping[str, list[int]]) -> Iterator[dict[str, Embedding]]:
        """From the token ids of each text to its embedding, a pack at a time."""
        with ThreadPoolExecutor(self._threads, initializer=torch.set_num_threads, initargs=(1,)) as cores:
            yield from cores.map(self._embed_pack, _packs(texts, self._threads))

    @torch.inference_mode()
    def _embed_pack(self, texts: dict[str, list[int]]) -> dict[str, Embedding]:
        lengths = [len(ids) for ids in texts.values()]
        hidden = self._norm(_stack([self._inputs(ids) for ids in texts.values()]))
        for layer in self._layers:
            hidden = layer(hidden, lengths)
        vectors = functional.normalize(hidden.cpu()[: sum(lengths)]).split_with_sizes(lengths)
        return {
            text: Embedding.of(ids, rows.numpy(), self.model)
            for (text, ids), rows in zip(texts.items(), vectors, strict=True)
        }

    def _inputs(self, ids: list[int]) -> Tensor:
        tokens = torch.tensor(ids, device=self._device)
        return self._words[tokens] + self._token_type + self._positions[self._places(tokens)]

    def _places(self, tokens: Tensor) -> Tensor:
        if self.model.architecture == "bert":
            return torch.arange(len(tokens), device=self._device)
        # RoBERTa counts positions from 2, and skips a literal `<pad>`.
        counted = tokens != _ROBERTA_PAD_ID
        return counted.cumsum(0) * counted + _ROBERTA_PAD_ID


class _Layer:
    def __init__(self, weights: "_Weights") -> None:
        self._project = weights.dense(*(f"attention.self.{name}" for name in ("query", "key", "value")))
        self._mix = weights.dense("attention.output.dense")
        self._mix_norm = weights.norm("attention.output.LayerNorm")
        self._expand = weights.dense("intermediate.dense")
        self._contract = weights.dense("output.dense")
        self._output_norm = weights.norm("output.LayerNorm")

    def __call__(self, hidden: Tensor, lengths: list[int]) -> Tensor:
        # Neighbours of equal length attend in one call, each to itself alone.
        runs = [(length, length * len(list(run))) for length, run in groupby(lengths)]
        projected = self._project(hidden)[: sum(lengths)].split_with_sizes([rows for _, rows in runs])
        attended = _stack([_attend(rows, length) for rows, (length, _) in zip(projected, runs, strict=True)])
        hidden = self._mix_norm(self._mix(attended).add_(hidden))
        return self._output_norm(self._contract(functional.gelu(self._expand(hidden))).add_(hidden))


@dataclass(frozen=True)
class _Weights:
    """The tensors under one prefix of the weights file."""

    path: Path
    device: str
    architecture: str
    norm_epsilon: float
    prefix: str

    def tensor(self, name: str) -> Tensor:
        # Mapped pages count as memory until the file is closed, so it is opened for each tensor.
        with safe_open(self.path, framework="pt") as file:
            tensor: Tensor = file.get_tensor(f"{self.architecture}.{self.prefix}.{name}")
            return tensor.to(self.device, copy=True)

    def norm(self, name: str) -> Transform:
        parts = ("gamma", "beta") if self.architecture == "bert" else ("weight", "bias")
        weight, bias = (self.tensor(f"{name}.{part}") for part in parts)
        return partial(
            functional.layer_norm,
            normalized_shape=weight.shape,
            weight=weight,
            bias=bias,
            eps=self.norm_epsilon,
        )

    def dense(self, *names: str) -> Transform:
        """The named linear maps as one, with their outputs side by side."""
        weight = torch.cat([self.tensor(f"{name}.weight") for name in names])
        return linear_map(weight, torch.cat([self.tensor(f"{name}.bias") for name in names]))


def linear_map(weight: Tensor, bias: Tensor) -> Transform:
    """On x86, oneDNN with the weights packed once: the routine that `torch.compile` would choose."""
    on_x86 = weight.is_cpu and torch.backends.cpu.get_cpu_capability().startswith("AVX")
    if not (on_x86 and hasattr(torch.ops.mkldnn, "_reorder_linear_weight")):
        return partial(functional.linear, weight=weight, bias=bias)
    packed = torch.ops.mkldnn._reorder_linear_weight(weight, _PACK_TOKENS)
    return lambda block: torch.ops.mkldnn._linear_pointwise(block, packed, bias, "none", [], "")


def _attend(projected: Tensor, length: int) -> Tensor:
    width = projected.shape[1] // 3
    query, key, value = projected.view(-1, length, 3, width // _HEAD_WIDTH, _HEAD_WIDTH).permute(
        2, 0, 3, 1, 4
    )
    return functional.scaled_dot_product_attention(query, key, value).transpose(1, 2).reshape(-1, width)


def _stack(texts: list[Tensor]) -> Tensor:
    """The texts' rows end to end, and a few of zeros to round their number up."""
    spare = -sum(map(len, texts)) % _ROW_STEP
    return torch.cat([*texts, texts[0].new_zeros(spare, texts[0].shape[1])])


def _packs(texts: Mapping[str, list[int]], cores: int) -> list[dict[str, list[int]]]:
    """Texts of similar length together, in packs of similar size. Each core gets as many packs."""
    total = sum(map(len, texts.values()))
    count = cores * max(1, round(total / (cores * _PACK_TOKENS)))
    packs: list[dict[str, list[int]]] = [{} for _ in range(count)]
    placed = 0
    for text, ids in sorted(texts.items(), key=lambda entry: -len(entry[1])):
        packs[placed * count // total][text] = ids
        placed += len(ids)
    return [pack for pack in packs if pack]
