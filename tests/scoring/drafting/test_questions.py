import pytest

from scoring import Item
from scoring.drafting.questions import TYPES, BrokenRule, Question, check_subfigures, checked
from scoring.drafting.records import question_fields, question_of

OPEN, _, BINARY, _, CHOICE, _, UNANSWERABLE = TYPES.values()
COLOURS = ("Red", "Green", "Blue", "None of the above")
SENTENCE = "It is not possible to answer this question based only on the provided data."


@pytest.mark.parametrize(
    ("kind", "options", "given", "spelled"),
    [
        (OPEN, (), (" 1.2% ", "", "1.2%", "1.2"), ("1.2%", "1.2")),
        (BINARY, (), ("yes.",), ("Yes",)),
        (BINARY, ("", "", "", ""), ("False",), ("No",)),
        (CHOICE, COLOURS, ("(c) and (a)",), ("A,C",)),
        (CHOICE, COLOURS, ("Green",), ("B",)),
        (UNANSWERABLE, (), (), (SENTENCE,)),
        (UNANSWERABLE, (), (SENTENCE.lower()[:-1],), (SENTENCE,)),
    ],
)
def test_answers_take_the_spelling_of_gold(kind, options, given, spelled):
    assert checked(Question(kind, "Which?", given, options)).answers == spelled


@pytest.mark.parametrize(
    ("question", "part", "words"),
    [
        (Question(OPEN, " ", ("3",)), "text", "empty"),
        (Question(OPEN, "Which?"), "answers", "empty"),
        (Question(OPEN, "Is it?", ("Yes",)), "answers", "open question"),
        (Question(OPEN, "Which?", (SENTENCE,)), "answers", "must have an answer"),
        (Question(OPEN, "Which?", ("A",), COLOURS), "options", "no options"),
        (Question(BINARY, "Is it?", ("Maybe",)), "answers", "Yes or No"),
        (Question(BINARY, "Is it?", ("Yes", "No")), "answers", "both"),
        (Question(CHOICE, "Which?", ("A",), COLOURS[:3]), "options", "not 3"),
        (Question(CHOICE, "Which?", ("A",), ("1", "2", "2", "3")), "options", "the same"),
        (Question(CHOICE, "Which?", ("E",), COLOURS), "answers", "from A to D"),
        (Question(UNANSWERABLE, "Why?", ("Noise",)), "answers", "not possible"),
    ],
)
def test_a_broken_rule_names_its_part(question, part, words):
    with pytest.raises(BrokenRule, match=words) as caught:
        checked(question)
    assert caught.value.part == part


@pytest.mark.parametrize(("is_compound", "count"), [(True, 1), (False, 2), (False, 0), (True, 101)])
def test_the_number_of_subfigures_must_fit(is_compound, count):
    with pytest.raises(BrokenRule):
        check_subfigures(is_compound, count)


def test_options_are_written_as_in_the_release_and_read_back():
    question = Question(CHOICE, "Which?", ("B",), COLOURS)
    fields = question_fields(question)
    assert fields["answer_options"] == [
        {"A": "Red"},
        {"B": "Green"},
        {"C": "Blue"},
        {"D": "None of the above"},
    ]
    assert question_of(Item("1", ("B",), fields)) == question
