"""How each benchmark is put to a model, and how a reply becomes a prediction."""

from collections.abc import Mapping, Sequence
from typing import Any

from scoring.benchmark import Benchmark
from scoring.data import Item
from scoring.prompts.general import Prompt, Prompter
from scoring.prompts.mathvista import MathVistaPrompter
from scoring.prompts.sciclaimeval import ClaimPrompter, EvidencePrompter
from scoring.prompts.scivqa import SciVQAPrompter

__all__ = ["Prompt", "Prompter", "prompter_for", "task_text"]

_PROMPTERS: dict[str, type[Prompter]] = {
    "scivqa": SciVQAPrompter,
    "mathvista": MathVistaPrompter,
    "mathvista-boxed": MathVistaPrompter,
    "sciclaimeval-task1": ClaimPrompter,
    "sciclaimeval-task2": EvidencePrompter,
}


def prompter_for(benchmark: Benchmark, examples: Sequence[Item] = ()) -> Prompter:
    return _PROMPTERS.get(benchmark.name, Prompter)(benchmark, examples)


def task_text(benchmark: Benchmark, fields: Mapping[str, Any]) -> str:
    """An item's zero-shot question, with the form of the answer wanted. Optional inputs play no part."""
    inputs = {name: fields[name] for name in benchmark.input_fields if name in fields}
    return prompter_for(benchmark).text(inputs)
