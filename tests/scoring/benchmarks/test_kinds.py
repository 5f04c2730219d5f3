"""Each metric of `custom` against the library that defines it, on seeded random inputs."""

import json
from random import Random

import numpy as np
import pytest
import pytrec_eval
import sacrebleu
from scipy import stats
from sklearn import metrics as sk
from sklearn.preprocessing import MultiLabelBinarizer

from scoring import Gold, GradingContext, Predictions, Refusal, get_benchmark, score_files, summarize
from scoring.regrading import regrade
from scoring.statistics import resample
from tests.graded import grade, item
from tests.sample_files import FILES, as_file, jsonl

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")
ITEMS = 40


def scored(gold, run, **options):
    benchmark = get_benchmark("custom", options)
    files = (
        as_file(jsonl({"id": f"{at:02}", field: value} for at, value in enumerate(values)))
        for field, values in (("answer", gold), ("prediction", run))
    )
    return benchmark, score_files(benchmark, *files)


def metrics_of(gold, run, **options):
    return scored(gold, run, **options)[1].summary.metrics


def labels(random):
    return random.choices("abcd", [9, 5, 2, 1], k=ITEMS), random.choices([*"abdxy", ""], k=ITEMS)


def of_labels(gold, run):
    return {
        "accuracy": sk.accuracy_score(gold, run),
        "micro_f1": sk.f1_score(gold, run, average="micro"),
        "weighted_f1": sk.f1_score(gold, run, average="weighted"),
        "macro_precision": sk.precision_score(gold, run, average="macro"),
        "macro_recall": sk.recall_score(gold, run, average="macro"),
        "positive_f1": sk.f1_score(gold, run, labels=["b", "z"], average="macro"),
        "mcc": sk.matthews_corrcoef(gold, run),
    }


def numbers(random):
    gold = [10**9 + random.randrange(8) / 2 for _ in range(ITEMS)]
    return gold, [one + random.randint(-2, 2) for one in gold]


def of_numbers(gold, run):
    return {
        "mae": sk.mean_absolute_error(gold, run),
        "rmse": sk.root_mean_squared_error(gold, run),
        "pearson": stats.pearsonr(gold, run).statistic,
        "spearman": stats.spearmanr(gold, run).statistic,
        "numeric_match": np.mean(np.equal(gold, run)),
    }


def sets(random):
    return [[random.sample(pool, random.randrange(4)) for _ in range(ITEMS)] for pool in ("abcd", "abcx")]


def of_sets(gold, run):
    binarizer = MultiLabelBinarizer().fit(gold + run)
    both = binarizer.transform(gold), binarizer.transform(run)
    return {
        "set_f1": sk.f1_score(*both, average="samples", zero_division=1),
        "micro_f1": sk.f1_score(*both, average="micro"),
        "macro_f1": sk.f1_score(*both, average="macro"),
        "exact_match": sk.accuracy_score(*both),
    }


def rankings(random):
    def some():
        return random.sample("abcdefgA", random.randrange(7))

    gold = [random.choice([some(), {one: random.randrange(4) for one in some()}]) for _ in range(ITEMS)]
    return gold, [some() for _ in range(ITEMS)]


def of_rankings(gold, run):
    names = {"recall@3": "recall_3", "ndcg@4": "ndcg_cut_4", "mrr": "recip_rank", "map": "map"}
    grades = [{"-": 0, **(one if isinstance(one, dict) else dict.fromkeys(one, 1))} for one in gold]
    scores = [{entry: -float(rank) for rank, entry in enumerate([*one, "-"])} for one in run]
    qrels, results = ({str(at): one for at, one in enumerate(side)} for side in (grades, scores))
    rows = pytrec_eval.RelevanceEvaluator(qrels, set(names.values())).evaluate(results).values()
    return {ours: sum(row[theirs] for row in rows) / len(gold) for ours, theirs in names.items()}


def spans(random):
    def some():
        return [sorted(random.sample(range(9), 2)) for _ in range(random.randrange(4))]

    return [[some() for _ in range(ITEMS)] for _ in range(2)]


def of_spans(gold, run):
    marked = [[[any(a <= at < b for a, b in one) for at in range(9)] for one in side] for side in (gold, run)]
    exact = [[set(map(str, one)) for one in side] for side in (gold, run)]
    binarizer = MultiLabelBinarizer().fit(exact[0] + exact[1])
    return {
        "span_iou": sk.jaccard_score(*marked, average="samples", zero_division=1),
        "span_f1": sk.f1_score(*marked, average="samples", zero_division=1),
        "exact_span_f1": sk.f1_score(*map(binarizer.transform, exact), average="micro"),
    }


def sentences(random):
    words = ["the", "The", "red", "line,", "3.5", "(a)", "2-3", "end.", "&amp;", "up-\nhill"]
    words += ["".join(chr(0x4E00 + random.randrange(9000)) for _ in range(40)) for _ in range(8)]

    def some(fewest):
        return " ".join(random.choices(words, k=random.randint(fewest, 9)))

    gold = [[some(1) for _ in range(random.randint(1, 3))] for _ in range(ITEMS)]
    return gold, [random.choice([some(0), some(0), f"{one[0]} red", ""]) for one in gold]


def of_sentences(gold, run):
    streams = [[one[at] if at < len(one) else None for one in gold] for at in range(3)]
    return {
        "bleu": sacrebleu.corpus_bleu(run, streams).score / 100,
        "chrf": sacrebleu.corpus_chrf(run, streams).score / 100,
    }


CASES = [
    ({"positive": "B,z"}, labels, of_labels),
    ({"kind": "number"}, numbers, of_numbers),
    ({"kind": "set"}, sets, of_sets),
    ({"kind": "ranking"}, rankings, of_rankings),
    ({"kind": "spans"}, spans, of_spans),
    ({}, sentences, of_sentences),
]


@pytest.mark.parametrize("seed", range(2))
@pytest.mark.parametrize(("options", "make", "reference"), CASES)
def test_scores_parts_and_replicates_equal_the_librarys(options, make, reference, seed):
    gold, run = make(Random(seed))
    expected = reference(gold, run)
    benchmark, result = scored(gold, run, metrics=list(expected), **options)
    assert list(result.summary.metrics) == list(expected)
    assert result.summary.metrics == pytest.approx(expected)
    part = summarize(benchmark, result.gold, result.scores, range(6))
    assert part.metrics == pytest.approx(reference(gold[:6], run[:6]))
    assert set(summarize(benchmark, result.gold, result.scores, []).metrics.values()) == {None}

    bits = np.random.PCG64(7)
    drawn = [(int(bits.random_raw()) >> 32) * ITEMS >> 32 for _ in range(ITEMS)]
    replicates = resample(benchmark, result.gold, result.scores, seed=7).by_metric
    expected = reference([gold[at] for at in drawn], [run[at] for at in drawn])
    assert {name: one[0] for name, one in replicates.items()} == pytest.approx(expected, rel=1e-5)


@pytest.mark.parametrize(("options", "make", "reference"), CASES)
def test_regrading_gives_the_metrics_of_the_corrected_gold(options, make, reference):
    gold, run = make(Random(0))
    corrected = [gold[5], *gold[1:]]
    expected = reference(corrected, run)
    benchmark, before = scored(gold, run, metrics=list(expected), **options)
    after = scored(corrected, run, metrics=list(expected), **options)[1].gold
    earlier = {"earlier_gold": before.gold, "earlier_scores": before.scores}
    scores = regrade(benchmark, after, before.predictions, GradingContext(), **earlier)
    assert summarize(benchmark, after, scores).metrics == pytest.approx(expected)


def test_macro_f1_of_text_is_over_the_classes_of_the_gold():
    gold, run = labels(Random(0))
    expected = sk.f1_score(gold, run, labels=sorted(set(gold)), average="macro")
    assert metrics_of(gold, run, metrics="macro_f1") == pytest.approx({"macro_f1": expected})


@pytest.mark.parametrize("third", [{}, {"2": ""}, {"2": "many"}, {"2": ["3", ""]}])
def test_skipping_an_item_leaves_errors_and_correlations_undefined(third):
    items = [item(str(at), str(at + 1)) for at in range(3)]
    options = {"kind": "number", "metrics": "mae,rmse,pearson,spearman"}
    _, summary = grade("custom", items, {"0": "1", "1": "2", **third}, options=options)
    assert set(summary.metrics.values()) == {None}


def test_a_constant_run_has_no_correlation():
    found = metrics_of([1, 2, 4], [0.1] * 3, kind="number", metrics="pearson,spearman")
    assert found == {"pearson": None, "spearman": None}


@pytest.mark.parametrize(
    ("options", "gold", "said", "expected"),
    [
        ({"metrics": "token_f1"}, "The red line", "a red, dotted line", 0.8),
        ({"metrics": "token_f1"}, "A", "a", 1),
        ({"metrics": "token_f1", "tokenizer": "unicode"}, "红色曲线", "红线。", 2 / 3),
        ({"metrics": "rouge", "tokenizer": "unicode"}, "हरी रेखा", "नीली रेखा", 0.5),
        ({"metrics": "rouge", "tokenizer": "unicode"}, "Синяя lines", "синяя line", 1),
        ({"metrics": "anls"}, "Kitten", "sitting", 4 / 7),
        ({"metrics": "anls"}, "abcd", "abxy", 0),
        ({"metrics": "relaxed_accuracy"}, "100", "105", 1),
        ({"metrics": "relaxed_accuracy"}, "100", "105.1", 0),
        ({"metrics": "relaxed_accuracy"}, "0.5", "51%", 1),
        ({"metrics": "relaxed_accuracy"}, "Red", "red", 1),
        ({"metrics": "answer_accuracy"}, "3", "The answer is three.", 1),
        ({"kind": "spans"}, [[0, 10**18]], [[0, 10**18 // 4]], 0.25),
        ({"kind": "spans"}, [], [], 1),
        ({"kind": "spans"}, [], None, 0),
        ({"kind": "ranking", "metrics": "map"}, ["a", "b"], ["a", "a", "a"], 0.5),
    ],
)
def test_worked_examples(options, gold, said, expected):
    assert next(iter(metrics_of([gold], [said], **options).values())) == pytest.approx(expected)


@pytest.mark.parametrize(
    ("options", "gold", "run"),
    [
        ({"kind": "set"}, "sets_gold", "sets_perfect"),
        ({"metrics": "chrf"}, "scripts", "scripts"),
        ({"metrics": "rouge,token_f1", "tokenizer": "unicode"}, "scripts", "scripts"),
    ],
)
def test_perfect_files(options, gold, run):
    files = (FILES / "made_up" / f"{name}.jsonl" for name in (gold, run))
    result = score_files(get_benchmark("custom", options), *files)
    assert (set(result.summary.metrics.values()), result.warnings) == ({1}, ())


def test_repeats_are_averaged():
    benchmark = get_benchmark("custom", {"kind": "set", "metrics": "set_f1,macro_f1"})
    gold, run = Gold((item("1", '["a"]'),)), Predictions({"1": (json.dumps(["a"]), "[]")})
    found = summarize(benchmark, gold, benchmark.grade(gold, run, GradingContext())).metrics
    assert found == pytest.approx({"set_f1": 0.5, "macro_f1": 2 / 3})


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"metrics": "mae"}, "mae does not fit the kind text. Set the option kind to number"),
        ({"kind": "number", "metrics": "exact_match"}, "choose from mae"),
        ({"kind": "ranking", "metrics": "recall@0"}, "cannot be 'recall@0'"),
        ({"metrics": "positive_f1"}, "needs the option positive"),
        ({"metrics": "positive_f1", "positive": "irony"}, "No item has a label"),
    ],
)
def test_options_that_do_not_fit(options, message):
    with pytest.raises(Refusal, match=message):
        scored(["0", "1"], ["0", "1"], **options)
