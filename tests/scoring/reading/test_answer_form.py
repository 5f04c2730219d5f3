"""Warnings that name why a score is low, whatever the gold."""

import pytest

from scoring import get_benchmark, score_files
from tests.sample_files import FILES, read

MADE_UP = FILES / "made_up"
ROUGE = get_benchmark("custom", {"metrics": "rouge"})


def test_thoughts_are_graded_as_typed_and_named():
    result = score_files("verisciqa", MADE_UP / "gold.jsonl", MADE_UP / "thoughts_before_letter.jsonl")
    assert result.summary.metrics == {"accuracy": 0}
    assert "<think>" in result.warnings[0] and "remove" in result.warnings[0]


@pytest.mark.parametrize("text", ["Hm.</think>5", "[THINK]Hm.[/THINK]5", "<thinking>Hm.</thinking>5"])
def test_thoughts_matter_only_where_nothing_is_extracted(text):
    content = [{"id": 1, "response": text}]
    assert "<think>" in read(content, ["1"], get_benchmark("scivqa")).warnings[0]
    assert read(content, ["1"], get_benchmark("mathvista")).warnings == ()


def test_scripts_that_rouge_drops():
    result = score_files(ROUGE, MADE_UP / "scripts.jsonl", MADE_UP / "scripts.jsonl")
    assert result.summary.metrics["rougeL.f1"] == 0
    for warnings in (result.gold.warnings, result.predictions.warnings):
        assert "ROUGE drops" in warnings[0] and ": 3 (" in warnings[0]
    assert score_files("custom", MADE_UP / "scripts.jsonl", MADE_UP / "scripts.jsonl").warnings == ()


@pytest.mark.parametrize("text", ["\u03b2 = 0.5, \u03b1 = 0.7", "Café crème", "45°"])
def test_symbols_and_accents_are_no_script(text):
    assert read({"1": text}, ["1"], ROUGE).warnings == ()


def test_only_the_organizer_is_told_that_lists_were_alternatives():
    result = score_files("custom", MADE_UP / "sets_gold.jsonl", MADE_UP / "sets_perfect.jsonl")
    assert result.warnings == (
        "Gold: Lists, read as alternatives of which any one is right: 2 ('1', '2').",
        "Gold: If a list is one answer, set the option kind to set, ranking or spans.",
    )
    assert result.predictions.warnings == result.scores.warnings == ()
