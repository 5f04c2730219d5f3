import io
import json

import pandas as pd
import pytest

from scoring import GradingContext, Limits, Refusal, get_benchmark, read_gold
from scoring.benchmarks.kinds import KINDS, metrics_for
from scoring.setup.preview import preview_gold
from scoring.setup.self_score import score_against_itself
from scoring.setup.suggestions import suggest_fields


def tables_of(content):
    return preview_gold(io.BytesIO(content.encode() if isinstance(content, str) else content), Limits())[
        "tables"
    ]


def records(name, answers):
    return json.dumps([{"id": f"i{at}", name: answer} for at, answer in enumerate(answers)])


def self_scores(answers, **options):
    gold = read_gold(get_benchmark("custom", options), io.BytesIO(records("answer", answers).encode()))
    return score_against_itself(options, gold, GradingContext())


FRAME = pd.DataFrame(
    {"Satz": ["Ja, so ist es, oder", "Nein; so ist es nicht"], "Klasse": ["gut", "schlecht"]}
)


@pytest.mark.parametrize(
    "write",
    [
        FRAME.to_csv,
        lambda file: FRAME.to_csv(file, sep="\t", index=False, encoding="utf-16"),
        lambda file: FRAME.to_csv(file, sep=";", index=False, encoding="utf-8-sig"),
        lambda file: FRAME.to_json(file, orient="records", lines=True),
        lambda file: FRAME.to_json(file, orient="records", indent=2),
        lambda file: FRAME.to_excel(file, startrow=2),
        FRAME.to_parquet,
    ],
)
def test_fields_of_any_name_are_found_in_every_format(write):
    write(file := io.BytesIO())
    table = tables_of(file.getvalue())[0]
    assert table["first_rows"] == FRAME.to_numpy().tolist()
    chosen = suggest_fields(table["fields"])
    assert (chosen["answer"], chosen["question"], chosen["id"]) == ("Klasse", "Satz", "")


@pytest.mark.parametrize(
    ("content", "is_lines", "kind"),
    [
        ("0\n1\n2\n0\n", True, "text"),
        ("joy\r\nanger\r\njoy\r\n", True, "text"),
        ("0.5\n1.25\n", True, "number"),
        ('["a", "b"]\n[]\n', True, "set"),
        ("[[0, 4]]\n[]\n", True, "spans"),
        ("Well, it rains.\nYes, it does, and hard.\n", True, "text"),
        ("Well, it rains.\nYes, it does.\n", True, "text"),
        ("label\njoy\nanger\n", False, "text"),
        ("Laune\n" + "joy\nanger\n" * 10, False, "text"),
        ("fear\n" + "joy\nfear\n" * 10, True, "text"),
        ("Wert\n0.5\n1.5\n", False, "number"),
        ('[{"start": 0, "end": 4}]\n[]\n', True, "spans"),
        ('{"a": "yes", "b": "no"}', False, "text"),
        (records("answers", [["a", "an a"], ["b"]]), False, "text"),
        (records("relevant", [["d1", "d2"], ["d3"]]), False, "ranking"),
        (records("gold", [{"d1": 2}, {"d3": 1}]), False, "ranking"),
        ('id,labels\n1,"a,b"\n2,c\n', False, "set"),
    ],
)
def test_the_layout_and_the_kind_are_suggested(content, is_lines, kind):
    table = tables_of(content)[0]
    assert (table["is_lines"], suggest_fields(table["fields"])["kind"]) == (is_lines, kind)


def test_a_short_field_is_a_likelier_answer_than_a_remark():
    table = tables_of("Klasse,Notiz\ngut,das war sehr leicht\nschlecht,das war es nicht\n")[0]
    assert suggest_fields(table["fields"])["answer"] == "Klasse"


def test_a_field_that_may_tell_the_answer_is_not_suggested_as_an_input():
    chosen = suggest_fields(
        tables_of("id,topic,why,label\n1,x,since it is so,a\n2,x,as it is not,b\n")[0]["fields"]
    )
    assert (chosen["question"], chosen["inputs"]) == ("", [])


@pytest.mark.parametrize(
    "content",
    ['[{"a": 1}, {"a"', "text,label\na,b,c\n", "%PDF-1.4", "\n\n", "[{}]", "[]", '{"": 1}\n{"": 2}'],
)
def test_a_damaged_file_is_not_taken_for_lines(content):
    with pytest.raises(Refusal):
        tables_of(content)


SOUND = {
    "number": [1, 2.5],
    "set": [["a", "b"], []],
    "ranking": [{"d1": 2, "d2": 0}, ["d3"]],
    "spans": [[[0, 4]], []],
    "text": ["the cat sat down here", "a dog ran far away"],
}


@pytest.mark.parametrize("kind", KINDS)
def test_sound_gold_is_perfect_in_every_metric(kind):
    unfit = {"option_letters", "numeric_match"} if kind == "text" else set()
    metrics = ",".join(name for name, _ in metrics_for(kind) if name not in unfit)
    scores = self_scores(SOUND[kind], kind=kind, metrics=metrics, positive=SOUND["text"][0])
    assert [one for one in scores if one["is_short"]] == []
    assert [one["label"] for one in scores if one["score"] != one["best"]] == ["BERTScore F1"] * (
        kind == "text"
    )


@pytest.mark.parametrize(
    ("answers", "options", "score", "reason"),
    [
        (["yes", "no"], {"metrics": "bleu"}, "0.0", "four words"),
        (["北京", "Paris"], {"metrics": "rouge"}, "0.5000", "tokenizer=unicode"),
        (["北京", "?"], {"metrics": "rouge", "tokenizer": "unicode"}, "0.5000", "no letter or digit"),
        (["a", ""], {"metrics": "accuracy"}, "50.0", "blank, which no run can match (id i1)"),
        (["a", ""], {"metrics": "bertscore"}, "", "blank"),
        (["a", "a"], {"metrics": "mcc"}, "0.0000", "same label"),
        (["a", "b"], {"metrics": "positive_f1", "positive": "a,c"}, "50.0", "positive label c"),
        (["1", "2 m"], {"metrics": "accuracy,numeric_match"}, "50.0", "not a number (id i1)"),
        (["A", "red one"], {"metrics": "accuracy,option_letters"}, "50.0", "not option letters"),
        ([3, 3], {"kind": "number", "metrics": "pearson"}, "undefined", "same number"),
        ([["d"], []], {"kind": "ranking", "metrics": "mrr"}, "0.5000", "nothing is relevant"),
        ([["d", "e"]], {"kind": "ranking", "metrics": "recall@1"}, "0.5000", "recall@2"),
        ([[], []], {"kind": "spans", "metrics": "exact_span_f1"}, "undefined", "empty list"),
        ([[], []], {"kind": "set", "metrics": "macro_f1"}, "undefined", "empty list"),
    ],
)
def test_a_shortfall_is_explained(answers, options, score, reason):
    last = self_scores(answers, **options)[-1]
    assert (last["score"], last["is_short"], len(last["reasons"])) == (score, True, 1)
    assert reason in last["reasons"][0]
