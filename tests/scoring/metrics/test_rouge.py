import inspect
import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from nltk.stem.porter import PorterStemmer
from rouge_score.rouge_scorer import RougeScorer

from scoring import GradingContext
from scoring.metrics import porter
from scoring.metrics.rouge import rouge_scores

WORDS = [
    "a",
    "b",
    "1",
    "49",
    "run",
    "Running",
    "runs",
    "models",
    "model",
    "0.50",
    "-3",
    "τ",
    "naïve",
    "\n",
    "İ",
]
texts = st.lists(st.sampled_from(WORDS), max_size=90).map(" ".join) | st.text(max_size=20)
official = RougeScorer(["rouge1", "rougeL"], use_stemmer=True)


@settings(max_examples=100, derandomize=True, deadline=None, database=None)
@given(texts, texts)
def test_scores_equal_those_of_rouge_score(prediction, reference):
    ours = rouge_scores([(prediction, reference)], GradingContext())
    for name, score in official.score(reference, prediction).items():
        assert [ours[f"{name}.{part}"][0] for part in ("precision", "recall", "f1")] == list(score)


def test_every_ending_is_stemmed_as_nltk_does():
    # Each ending and irregular word of NLTK's rules is a string in its source.
    endings = {"", *re.findall(r'"([a-z]{1,8})"', inspect.getsource(PorterStemmer))}
    roots = ("", "a", "t", "ty", "tat", "taw", "tatt", "tall", "ataty", "tatat", "tatas")
    words = {
        root + one + other for root in roots for one in endings for other in ("", "s", "ed", "ing", "li")
    }
    theirs = PorterStemmer().stem
    assert [word for word in words if len(word) > 3 and porter.stem(word) != theirs(word)] == []
    assert len(words) > 5000


def test_two_very_long_answers():
    scores = rouge_scores([("a b " * 20_000, "b a " * 20_000)], GradingContext())
    assert scores["rouge1.f1"][0] == 1
    assert scores["rougeL.f1"][0] == pytest.approx(39_999 / 40_000, abs=1e-12)


def test_one_very_long_word():
    assert rouge_scores([("y" * 50_000 + "ing red", "red")], GradingContext())["rouge1.precision"][0] == 0.5
