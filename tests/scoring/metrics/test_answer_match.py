import pytest

from scoring.metrics.answer_match import same_number, same_options, same_text

UNANSWERABLE = "It is not possible to answer this question based only on the provided data."
MATCHERS = (same_text, same_number, same_options)


@pytest.mark.parametrize(
    ("prediction", "reference"),
    [
        (" yes.\n", "Yes"),
        ("c, a", "A,C"),
        ("(A) and (C)", "A,C"),
        ("B.", "B"),
        ("0.5", "0.50"),
        ("7", "007"),
        ("1.2 %", "1.2"),
        ("1000", "1,000"),
        ("0.001", "1E-3"),
        ("−3.", "-3"),
        (".5", "0.5"),
        ("τ", "τ"),
        (".", "."),
        ("Blue \n line.", "blue line"),
        (UNANSWERABLE.lower().rstrip("."), UNANSWERABLE),
    ],
)
def test_the_same_answer(prediction, reference):
    assert any(same(prediction, reference) for same in MATCHERS)


@pytest.mark.parametrize(
    ("prediction", "reference"),
    [
        ("No", "Yes"),
        ("No data", "No"),
        ("0", "No"),
        ("A", "A,C"),
        ("A,B,C", "A,C"),
        ("cab", "A,B,C"),
        ("3", "-3"),
        ("0.9", "90%"),
        ("12", "1,2"),
        ("175", "17,5"),
        ("125", "0,125"),
        ("1_000", "1000"),
        ("0.1000000000000000000000000000000001", "0.1"),
        ("1e" + "9" * 30, "1"),
        ("α", "β"),
        ("I don't know", UNANSWERABLE),
        ("", ""),
        (" ", "."),
    ],
)
def test_another_answer(prediction, reference):
    assert not any(same(prediction, reference) for same in MATCHERS)
