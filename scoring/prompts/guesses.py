"""Baselines that need no model. Each gives a prediction by item id."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Sequence
from random import Random

from scoring.data import Item
from scoring.prompts.general import Prompter


def draw_for(item: Item, seed: int) -> Random:
    """A random generator for one item, so that its draws do not depend on the other items."""
    return Random(f"{seed}:{item.id}")


def random_guesses(prompter: Prompter, items: Sequence[Item], seed: int) -> dict[str, str]:
    """One of each item's options. An open question stays unanswered."""
    guesses = dict.fromkeys((item.id for item in items), "")
    for item in items:
        if options := list(prompter.options(item.fields)):
            guesses[item.id] = prompter.guess(draw_for(item, seed).choice(options), item.fields)
    return guesses


def most_frequent_guesses(prompter: Prompter, items: Sequence[Item], gold: Sequence[Item]) -> dict[str, str]:
    """The commonest answer to similar questions in `gold`. Of equals, the first in alphabetical order."""
    counts: dict[Hashable, Counter[str]] = defaultdict(Counter)
    for known in gold:
        if answer := prompter.gold_reply(known):
            for kind in prompter.kinds(known.fields):
                counts[kind][answer] += 1
    commonest = {kind: max(sorted(answers), key=answers.__getitem__) for kind, answers in counts.items()}

    def guess(item: Item) -> str:
        answers = (commonest[kind] for kind in prompter.kinds(item.fields) if kind in commonest)
        return next((prompter.guess(answer, item.fields) for answer in answers), "")

    return {item.id: guess(item) for item in items}
