import pytest

from scoring import Item, get_benchmark
from scoring.metrics.answer_shortening import short_answer

SCIVQA = get_benchmark("scivqa")


@pytest.mark.parametrize(
    ("question", "response", "short"),
    [
        ("Is it rising?", "Yes, it rises all the way.", "Yes"),
        ("Is it rising?", "Answer: no. It falls.", "No"),
        ("How many lines are there?", "There are five lines in the plot.", "5"),
        ("What is the accuracy at step 3?", "The accuracy at step 3 is about **71.5%**.", "about 71.5%"),
        ("What is the accuracy?", "The accuracy is 0.7 at the end.", "0.7"),
        ("What is the value?", "between 0.4 and 0.5", "between 0.4 and 0.5"),
        ("How long does it take?", "20 min", "20 min"),
        ("Which model scores highest?", "The model that scores highest is GPT-2.", "GPT-2"),
        ("Which model has the highest score?", "ResNet has the highest score.", "ResNet"),
        ("Which metrics are used?", "The metrics used are BLEU, TER and chrF.", "BLEU, TER and chrF"),
        ("Who drew it?", "This cannot be determined from the figure.", SCIVQA.unanswerable),
        ("What is the example?", "A kid plays in a garden with her family", None),
        ("What is the value?", "It could be 5, or maybe 6, going by the axis.", None),
    ],
)
def test_a_sentence_gives_its_answer_alone(question, response, short):
    assert short_answer(SCIVQA, Item("1", ("other",), {"question": question}), response) == short


@pytest.mark.parametrize(("gold", "short"), [("A", "B,C"), ("red", "blue and green")])
def test_options_are_written_as_the_gold_writes_them(gold, short):
    fields = {
        "question": "Which lines rise?",
        "answer_options": [{"A": "red"}, {"B": "blue"}, {"C": "green"}],
    }
    assert (
        short_answer(SCIVQA, Item("1", (gold,), fields), "The lines that rise are blue and green.") == short
    )
