"""A baseline's answers, and the prediction file that holds them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from sciboard.errors import Declined
from sciboard.record_files import record_file
from scoring import Benchmark, Item
from scoring.prompts import prompter_for
from scoring.prompts.guesses import most_frequent_guesses, random_guesses


@dataclass(frozen=True)
class Answers:
    benchmark: Benchmark
    by_id: Mapping[str, str]
    #: How they were made, as their row states it.
    method: str

    def as_file(self, suffix: str) -> bytes:
        names = (self.benchmark.id_field, prompter_for(self.benchmark).prediction_field)
        return record_file(names, (dict(zip(names, row, strict=True)) for row in self.by_id.items()), suffix)


def random_answers(benchmark: Benchmark, items: Sequence[Item], seed: int) -> Answers:
    guesses = random_guesses(prompter_for(benchmark), items, seed)
    if not any(guesses.values()):
        raise Declined("No item has options to draw from. Use the most frequent answer instead.")
    method = f"A random option for each item, seed {seed}."
    if blank := sum(not guess for guess in guesses.values()):
        method += f" Open questions, left unanswered: {blank:,}."
    return Answers(benchmark, guesses, method)


def most_frequent_answers(
    benchmark: Benchmark, items: Sequence[Item], gold: Sequence[Item], gold_name: str
) -> Answers:
    guesses = most_frequent_guesses(prompter_for(benchmark), items, gold)
    return Answers(benchmark, guesses, f"The most frequent answer to similar questions in {gold_name}.")
