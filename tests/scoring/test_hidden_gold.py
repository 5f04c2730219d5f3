"""What a team is told follows from its file and the public inputs alone."""

from dataclasses import replace
from random import Random

import pytest

from scoring import Gold, GradingContext, Refusal, benchmark_names, get_benchmark
from scoring.metrics import bertscore
from tests.graded import BUILT_IN, random_answer, random_item, stand_in_for_bertscore, without_fields
from tests.sample_files import read, refusal


def told(benchmark, items, content, allow_partial):
    gold, others = Gold(tuple(items)), {"dev": ["x", "y"]}
    try:
        run = read(content, gold.ids, benchmark, allow_partial=allow_partial, other_splits=lambda: others)
    except Refusal as refused:
        return str(refused)
    scores = benchmark.grade(gold, run, GradingContext())
    return list(run.answers.items()), run.warnings, scores.warnings, scores.method


def with_other_secrets(random, benchmark, items, answers):
    def changed(item):
        other = random_item(random, item.id, answers)
        hidden = {name: value for name, value in other.fields.items() if name not in benchmark.input_fields}
        return replace(
            other, fields={**item.fields, **hidden, **({"claim_id_pair": "no pair"} if unpaired else {})}
        )

    unpaired = random.random() < 0.5
    return random.sample([changed(item) for item in items], len(items))


def test_every_built_in_benchmark_is_covered():
    assert {name for name, *_ in BUILT_IN} == set(benchmark_names())


@pytest.mark.parametrize(("name", "options", "answers"), BUILT_IN)
def test_no_message_depends_on_hidden_gold(monkeypatch, name, options, answers):
    monkeypatch.setattr(bertscore, "bert_scores", stand_in_for_bertscore)
    benchmark = get_benchmark(name, options)
    for seed in range(20):
        random = Random(seed)
        items = [random_item(random, str(number), answers) for number in range(40)]
        items = without_fields(items, random.sample(["choices", "answer_type", "precision"], seed % 3))
        answered = [item.id for item in random.sample(items, random.choice([0, 25, 40, 40]))]
        field = random.choice([benchmark.prediction_field, "response"])
        content = [{"id": one, field: random_answer(random, answers)} for one in (*answered, "x")]
        other = with_other_secrets(random, benchmark, items, answers)
        for allow_partial in (False, True):
            assert told(benchmark, other, content, allow_partial) == told(
                benchmark, items, content, allow_partial
            )


def test_missing_ids_are_listed_in_sorted_order():
    assert "items: '2', '9', '10'." in refusal({"1": "A"}, ["10", "1", "9", "2"])
