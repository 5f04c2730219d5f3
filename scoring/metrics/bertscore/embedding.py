"""A text as the model sees it, and BERTScore's greedy matching of two such texts."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from scoring.metrics.bertscore.spec import Model
from scoring.metrics.references import with_f1


@dataclass(frozen=True, slots=True)
class Embedding:
    #: For each token, its weight and its vector of length 1.
    tokens: NDArray[np.void]

    @classmethod
    def of(cls, ids: list[int], vectors: NDArray[np.float32], model: Model) -> "Embedding":
        tokens = np.empty(len(ids), _token_type(model))
        tokens["weight"] = [token not in model.weightless_ids for token in ids]
        tokens["vector"] = vectors
        return cls(tokens)

    @classmethod
    def from_bytes(cls, data: bytes, model: Model) -> "Embedding":
        return cls(np.frombuffer(data, _token_type(model)))

    def to_bytes(self) -> bytes:
        return self.tokens.tobytes()

    def compare(self, reference: "Embedding") -> tuple[float, float, float]:
        """F1, precision and recall of this text as a prediction."""
        ours, theirs = self.tokens, reference.tokens
        # A tokenizer may drop all of a text, such as a zero-width space.
        if not (ours["weight"].any() and theirs["weight"].any()):
            return 0.0, 0.0, 0.0
        cosines = ours["vector"].astype(np.float64) @ theirs["vector"].astype(np.float64).T
        # Rounding can take the cosine of equal vectors just past 1.
        cosines = cosines.clip(max=1)
        precision = _mean(cosines.max(axis=1), ours["weight"])
        return with_f1(precision, _mean(cosines.max(axis=0), theirs["weight"]))


def _mean(values: NDArray[np.float64], weights: NDArray[np.float32]) -> float:
    """`np.average` without its checks, which take longer than all the rest of a short pair."""
    return float((values * weights).sum() / weights.sum(dtype=np.float64))


def _token_type(model: Model) -> np.dtype[np.void]:
    return np.dtype([("weight", "<f4"), ("vector", "<f4", model.width)])
