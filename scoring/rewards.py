"""One answer to one item, as an agent gives it: through a tool, for a reward of 1 or 0."""

import re
from dataclasses import dataclass

from scoring.benchmark import Benchmark, GradingContext
from scoring.benchmarks.sciclaimeval import ClaimVerification
from scoring.data import Gold, Item, Predictions
from scoring.metrics.answer_accuracy import answers_item

#: A box, or a word with more after it.
_RESPONSE = re.compile(r"\\boxed|[^\W\d]{2}[\s:]+\S")


@dataclass(frozen=True)
class Tool:
    name: str
    description: str
    argument: str
    #: Arguments that may be given, and that are not graded.
    optional: tuple[str, ...] = ()


def tool_of(benchmark: Benchmark) -> Tool:
    """Named as in the benchmarks' published environments."""
    if isinstance(benchmark, ClaimVerification):
        description = "Say whether the claim is supported or refuted. This ends the episode."
        return Tool("classify", description, "label", optional=("explanation",))
    return Tool("submit_answer", "Give your final answer. This ends the episode.", "answer")


def reward(benchmark: Benchmark, item: Item, answer: str) -> float:
    if not benchmark.grades_inline:
        return float(answers_item(benchmark, item, answer))
    options = [text for _, text in benchmark.view(item.fields).options]
    is_bare = answer.strip() in options or not _RESPONSE.search(answer)
    if benchmark.reads == "responses" and (is_bare or options):
        # A grader of whole responses would not find a bare letter or list.
        answer = f"ANSWER: {answer}"
    is_response = benchmark.reads == "responses" or (benchmark.reads == "either" and not is_bare)
    predictions = Predictions({item.id: (answer,)}, are_responses=is_response)
    scores = benchmark.grade(Gold((item,)), predictions, GradingContext())
    return float(scores.columns[benchmark.correctness][0] == 1)
