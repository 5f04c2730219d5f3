import io
import json

import numpy as np
import pytest

from scoring import (
    Benchmark,
    Column,
    GradingContext,
    ItemScores,
    Metric,
    Predictions,
    Refusal,
    get_benchmark,
    read_gold,
    score_files,
    summarize,
)
from scoring.reading.verdicts import as_row, read_verdicts
from scoring.statistics import resample
from scoring.verdicts import (
    Pool,
    apply_verdicts,
    count_sources,
    given_answers,
    undecided,
    with_judged_accuracy,
)
from tests.needs import shared_data

GOLD = b"id,question,answer\na,Colour?,red\nb,Shape?,round\nc,Size?,big\nd,Age?,old\n"
RUN = b"id,prediction\na,red\nb,a circle\nc,huge\nd,\n"


def lines(*rows):
    names = ("id", "prediction", "correct", "by")
    return "".join(json.dumps(dict(zip(names, row, strict=False))) + "\n" for row in rows).encode()


def score(verdicts, run=RUN, gold=GOLD):
    return score_files("custom", io.BytesIO(gold), io.BytesIO(run), verdicts=io.BytesIO(verdicts))


def judged(result):
    return result.scores.columns["judged_accuracy"].tolist()


def test_a_verdict_on_the_text_decides_and_the_rules_decide_the_rest():
    result = score(lines(("b", " a circle", True), ("c", "large", True, "model:m"), ("d", "", True)))
    assert judged(result) == [1, 1, 0, 0]
    assert result.summary.metrics == {"exact_match": 0.25, "judged_accuracy": 0.5}
    assert count_sources(result.scores) == {"person": 1, "model": 0, "rules": 3}


@pytest.mark.parametrize(
    ("votes", "expected", "source"),
    [
        ([(False, "model:m")], 0, "model"),
        ([(True, "person"), (False, "model:m"), (False, "model:n")], 1, "person"),
        ([(False, "model"), (True, "")], 1, "person"),
        ([(False, "human"), (True, "gpt-4o")], 0, "person"),
        ([(False, "Ada"), (True, "model:m")], 0, "person"),
        ([(False, "person:1"), (False, "person:2"), (True, "person:3")], 0, "person"),
        ([(True, "person:1"), (False, "person:2"), (False, "model:m")], 0, "model"),
    ],
)
def test_people_beat_a_model_which_beats_the_rules(votes, expected, source):
    for order in (votes, votes[::-1]):
        result = score(lines(*(("a", "red", *vote) for vote in order)))
        assert judged(result)[0] == expected
        assert count_sources(result.scores)[source] == 1


def test_each_repeat_has_its_own_verdict():
    benchmark, run = get_benchmark("custom"), Predictions({"a": ("red", "crimson", "blue")})
    gold = read_gold(benchmark, io.BytesIO(GOLD))
    pool = Pool(read_verdicts(benchmark, io.BytesIO(lines(("a", "crimson", True))), gold).verdicts)
    scores = apply_verdicts(benchmark, gold, run, benchmark.grade(gold, run, GradingContext()), pool)
    assert scores.columns["judged_accuracy"].tolist() == pytest.approx([2 / 3, 0, 0, 0])


def test_changing_an_item_voids_its_verdicts():
    benchmark = get_benchmark("custom")
    rows = lines(("b", "a circle", True), ("c", "huge", True))
    read = read_verdicts(benchmark, io.BytesIO(rows), read_gold(benchmark, io.BytesIO(GOLD)))
    written = "\n".join(json.dumps(as_row(one)) for one in read.verdicts).encode()
    assert judged(score(written)) == [1, 1, 1, 0]
    for change in ((b"round", b"square"), (b"Shape", b"Form")):
        result = score(written, gold=GOLD.replace(*change))
        assert judged(result) == [1, 0, 1, 0]
        assert "Verdicts: Verdicts on gold that has changed since, left out: 1 ('b')." in result.warnings


@pytest.mark.parametrize(
    "content",
    [
        b"\xef\xbb\xbfID;Prediction;Correct\r\nb;a circle;TRUE\r\na;red;FALSE\r\nc;huge;\r\n",
        "id\tprediction\tcorrect\nb\ta circle\t1\na\tred\t0\n".encode("utf-16"),
        b'{"b": {"prediction": "a circle", "correct": "yes"}, "a": {"prediction": "red", "correct": false}}',
    ],
)
def test_any_format_gives_the_same_verdicts_and_signature(content):
    result = score(content)
    assert judged(result) == [0, 1, 0, 0]
    assert result.signature == score(lines(("a", "red", False), ("b", "a circle", True))).signature
    assert result.signature != score(lines(("a", "red", False))).signature


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (lines(("a", "red", "maybe")), "Verdicts file, line 1: The verdict is 'maybe'"),
        (lines(("a", "red")), "There is no field 'correct'"),
        (lines(("z", "red", True)), "another split"),
    ],
)
def test_a_bad_file_is_refused(content, message):
    with pytest.raises(Refusal, match=message):
        score(content)


def test_only_distinct_answers_that_nothing_has_decided_are_undecided():
    result, benchmark = score(lines(("c", "huge", False))), get_benchmark("custom")
    pool = Pool(read_verdicts(benchmark, io.BytesIO(lines(("c", "huge", False))), result.gold).verdicts)
    twice = [*given_answers(benchmark, result.gold, result.predictions)] * 2
    assert [(case.item_id, case.text) for case in undecided(twice, pool)] == [("b", "a circle")]


def test_it_has_intervals_on_a_benchmark_that_aggregates_by_itself():
    gold, run = (
        shared_data("sciclaimeval/task1_dev_60.json"),
        shared_data("sciclaimeval/task1_dev_predictions.json"),
    )
    plain = score_files("sciclaimeval-task1", gold, run)
    wrong = plain.gold.ids[plain.scores.columns["correct"].argmin()]
    verdicts = io.BytesIO(lines((wrong, plain.predictions.answers[wrong][0], True)))
    result = score_files("sciclaimeval-task1", gold, run, verdicts=verdicts)
    assert result.summary.metrics == {**plain.summary.metrics, "judged_accuracy": pytest.approx(52 / 60)}
    replicates = resample(
        with_judged_accuracy(get_benchmark("sciclaimeval-task1")), result.gold, result.scores
    )
    low, high = replicates.estimate("judged_accuracy", 52 / 60).interval
    assert 0.7 < low < 52 / 60 < high < 1


def test_a_plugin_that_overrides_metrics_sums_and_columns_gains_the_metric():
    class Plugin(Benchmark):
        name, title = "plugin", "Plugin"
        metrics = property(lambda _: (Metric("hits", "Hits"),))
        columns = (Column("all", "All", "hits"),)

        def settings(self):
            return {"metrics": len(self.metrics)}

        def tallies(self, scores):
            return {"hit": scores.columns["correct"]}

        def aggregate(self, sums, count):
            return {"hits": sums["hit"] / count}

    plain = Plugin()
    benchmark = with_judged_accuracy(with_judged_accuracy(plain))
    scores = ItemScores({"correct": np.array([1.0, 0, 0, 0]), "judged_accuracy": np.array([1.0, 1, 0, 0])})
    metrics = summarize(benchmark, read_gold(plain, io.BytesIO(GOLD)), scores).metrics
    assert metrics == {"hits": 0.25, "judged_accuracy": 0.5}
    assert [column.key for column in benchmark.columns] == ["all", "judged_accuracy"]
    assert (len(plain.columns), benchmark.signature) == (1, plain.signature)
