"""Grade made-up items without going through files."""

from scoring import Gold, GradingContext, Item, Predictions, get_benchmark, summarize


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
