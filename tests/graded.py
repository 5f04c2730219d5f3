"""Grade made-up items without going through files."""

from dataclasses import replace

import numpy as np

from scoring import Gold, GradingContext, Item, Predictions, get_benchmark, summarize
from scoring.metrics import bertscore

_LABELS = ("Supported", "Refuted")
_NUMBERS = ("1", "2", "0.50", "red", "[1, 2]")
#: A name, options and possible answers for every built-in benchmark.
BUILT_IN = [
    ("scivqa", None, ("Yes", "No", "the red line", "3")),
    ("mathvista", None, _NUMBERS),
    ("mathvista-boxed", None, _NUMBERS),
    ("verisciqa", None, tuple("ABCD")),
    ("sciclaimeval-task1", None, _LABELS),
    ("sciclaimeval-task2", None, ("evidence_id_1", "evidence_id_2")),
    ("custom", {"metrics": "numeric_match,bertscore", "group": "figure_id"}, _NUMBERS),
    ("custom", {"metrics": "macro_f1,exact_match"}, tuple("ABCD")),
]
_FIELD_VALUES = {
    "claim": [f"claim {number}" for number in range(20)],
    "claim_id_pair": ["no pair", *map(str, range(20))],
    "figure_id": list("abcdef"),
    "qa_pair_type": ["unanswerable", "binary"],
    "operation": ["swap", "scale"],
    "choices": [None, ["1", "2"], ["red", "0.50", "2"]],
    "answer_type": ["integer", "float", "text", "list"],
    "precision": [None, 1, 1.0, 2],
}


def random_item(random, item_id, answers):
    fields = {name: random.choice(values) for name, values in _FIELD_VALUES.items()}
    return item(item_id, random.choice(answers), **fields)


def random_answer(random, answers):
    return random.choice([*answers, *answers, "", "No idea.", f"The answer is {random.choice(answers)}."])


def without_fields(items, names):
    return [replace(one, fields={k: v for k, v in one.fields.items() if k not in names}) for one in items]


def stand_in_for_bertscore(pairs, context, model=None):
    ratios = np.array(
        [len(prediction) / (1 + len(prediction + reference)) for prediction, reference in pairs]
    )
    return dict.fromkeys(bertscore.NAMES, ratios)


def item(item_id, answer, **fields):
    return Item(item_id, (answer,) if isinstance(answer, str) else tuple(answer), fields)


def grade(name, items, answers, *, options=None, are_responses=False):
    """The item scores and their summary. An answer is one text, or a list of repeats."""
    benchmark, gold = get_benchmark(name, options), Gold(tuple(items))
    repeats = {key: (texts,) if isinstance(texts, str) else tuple(texts) for key, texts in answers.items()}
    scores = benchmark.grade(gold, Predictions(repeats, are_responses=are_responses), GradingContext())
    return scores, summarize(benchmark, gold, scores)


def is_right(name, answer, prediction, *, options=None, are_responses=False, **fields):
    items = [item("1", answer, **fields)]
    scores, _ = grade(name, items, {"1": prediction}, options=options, are_responses=are_responses)
    return scores.columns["correct"][0] == 1
