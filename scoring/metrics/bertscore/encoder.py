"""The first layers of RoBERTa, over texts laid end to end.

A text's vectors must not depend on its neighbours in a batch, even in the last bit, or equal predictions
could rank apart. Matrix routines choose their order of summation by shape and thread count. So every dense
product here has the same number of rows and runs on one thread, and attention sees one text at a time.

The cores share out whole blocks of rows. torch's own threads would spin at a barrier in every product,
which is several times slower as soon as another process wants a core.
"""

from collections.abc import Callable, Sequence
from concurrent.futures import Executor, ThreadPoolExecutor
from functools import partial
from pathlib import Path

import torch
from safetensors import safe_open
from tokenizers import Tokenizer
from torch import Tensor
from torch.nn import functional

from scoring.benchmark import Progress
from scoring.metrics.bertscore.embedding import Embedding
from scoring.metrics.bertscore.files import ModelFiles
from scoring.metrics.bertscore.spec import LAYERS, MAX_TOKENS, WIDTH

BLOCK_ROWS = 128
_HEADS = 16
_PAD_ID = 1

Transform = Callable[[Tensor], Tensor]


class Encoder:
    def __init__(self, files: ModelFiles, progress: Progress) -> None:
        self._tokenizer = Tokenizer.from_file(str(files.tokenizer))
        self._tokenizer.enable_truncation(MAX_TOKENS)
        self._device = "cuda" if torch.cuda.is_available() else "cpu"
        self._threads = torch.get_num_threads() if self._device == "cpu" else 1
        weights = _Weights(files.weights, self._device, "roberta.embeddings")
        self._words = weights.tensor("word_embeddings.weight")
        self._positions = weights.tensor("position_embeddings.weight")
        self._token_type = weights.tensor("token_type_embeddings.weight")[0]
        self._norm = weights.norm("LayerNorm")
        self._layers = []
        for number in range(LAYERS):
            self._layers.append(
                _Layer(_Weights(files.weights, self._device, f"roberta.encoder.layer.{number}"))
            )
            progress("Loading the model", number + 1, LAYERS)

    def tokenize(self, text: str) -> list[int]:
        ids: list[int] = self._tokenizer.encode(" " + text).ids
        return ids

    def embed(self, texts: Sequence[list[int]], report: Callable[[float], None]) -> list[Embedding]:
        """`report` hears what share of the layers is done."""
        lengths = [len(ids) for ids in texts]
        hidden = self._norm(_whole_blocks([self._inputs(ids) for ids in texts]))
        with ThreadPoolExecutor(self._threads, initializer=torch.set_num_threads, initargs=(1,)) as cores:
            for done, layer in enumerate(self._layers, 1):
                hidden = layer(hidden, lengths, cores)
                report(done / LAYERS)
        vectors = functional.normalize(hidden.cpu()[: sum(lengths)]).split_with_sizes(lengths)
        return [Embedding.of(ids, rows.numpy()) for ids, rows in zip(texts, vectors, strict=True)]

    def _inputs(self, ids: list[int]) -> Tensor:
        tokens = torch.tensor(ids, device=self._device)
        # RoBERTa counts positions from 2, and skips a literal `<pad>`.
        counted = tokens != _PAD_ID
        return self._words[tokens] + self._token_type + self._positions[counted.cumsum(0) * counted + _PAD_ID]


class _Layer:
    def __init__(self, weights: "_Weights") -> None:
        self._project = weights.dense(*(f"attention.self.{name}" for name in ("query", "key", "value")))
        self._mix = weights.dense("attention.output.dense")
        self._mix_norm = weights.norm("attention.output.LayerNorm")
        self._expand = weights.dense("intermediate.dense")
        self._contract = weights.dense("output.dense")
        self._output_norm = weights.norm("output.LayerNorm")

    def __call__(self, hidden: Tensor, lengths: list[int], cores: Executor) -> Tensor:
        blocks = torch.split(hidden, BLOCK_ROWS)
        projected = torch.cat(list(cores.map(self._project, blocks)))
        attended = _whole_blocks(
            list(cores.map(_attend, projected[: sum(lengths)].split_with_sizes(lengths)))
        )
        return torch.cat(list(cores.map(self._feed_forward, blocks, torch.split(attended, BLOCK_ROWS))))

    def _feed_forward(self, block: Tensor, attended: Tensor) -> Tensor:
        block = self._mix_norm(self._mix(attended) + block)
        return self._output_norm(self._contract(functional.gelu(self._expand(block))) + block)


class _Weights:
    """The tensors under one prefix of the weights file."""

    def __init__(self, path: Path, device: str, prefix: str) -> None:
        self._path, self._device, self._prefix = path, device, prefix

    def tensor(self, name: str) -> Tensor:
        # Mapped pages count as memory until the file is closed, so it is opened for each tensor.
        with safe_open(self._path, framework="pt") as file:
            tensor: Tensor = file.get_tensor(f"{self._prefix}.{name}")
            return tensor.to(self._device, copy=True)

    def norm(self, name: str) -> Transform:
        weight, bias = self.tensor(f"{name}.weight"), self.tensor(f"{name}.bias")
        return partial(functional.layer_norm, normalized_shape=[WIDTH], weight=weight, bias=bias)

    def dense(self, *names: str) -> Transform:
        """The named linear maps as one, with their outputs side by side."""
        weight = torch.cat([self.tensor(f"{name}.weight") for name in names])
        return linear_map(weight, torch.cat([self.tensor(f"{name}.bias") for name in names]))


def linear_map(weight: Tensor, bias: Tensor) -> Transform:
    """On x86, oneDNN with the weights packed once: the routine that `torch.compile` would choose."""
    on_x86 = weight.is_cpu and torch.backends.cpu.get_cpu_capability().startswith("AVX")
    if not (on_x86 and hasattr(torch.ops.mkldnn, "_reorder_linear_weight")):
        return partial(functional.linear, weight=weight, bias=bias)
    packed = torch.ops.mkldnn._reorder_linear_weight(weight, BLOCK_ROWS)
    return lambda block: torch.ops.mkldnn._linear_pointwise(block, packed, bias, "none", [], "")


def _attend(projected: Tensor) -> Tensor:
    query, key, value = projected.view(1, len(projected), 3, _HEADS, -1).permute(2, 0, 3, 1, 4)
    return functional.scaled_dot_product_attention(query, key, value).transpose(1, 2).reshape(-1, WIDTH)


def _whole_blocks(texts: list[Tensor]) -> Tensor:
    """The texts' rows end to end, and zeros to fill the last block."""
    spare = -sum(map(len, texts)) % BLOCK_ROWS
    return torch.cat([*texts, texts[0].new_zeros(spare, WIDTH)])
