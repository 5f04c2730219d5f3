"""Each expected verdict is the one that EvalScope 1.14.1 gives, with Math-Verify 0.9.0."""

import pytest

from scoring import Refusal, get_benchmark
from tests.graded import grade, is_right, item

LATER = {"rules": "1.14"}
CHOICES = ["1", "2", "3", "4"]


@pytest.mark.parametrize(
    ("response", "letter"),
    [
        ("Answer: B", "B"),
        ("ANSWER: b", ""),
        ("ANSWER: B, not C", "B"),
        ("ANSWER: B or C", ""),
        ("ANSWER: BC", ""),
        ("ANSWER: B and that is All", "B"),
        (r"ANSWER: $\boxed{\text{B}}$ Done", "B"),
        ("ANSWER: (B) Ten", "B"),
        ("**Answer:** B. Ten", "B"),
        ("ANSWER: B\nANSWER: [LETTER]", "B"),
        ("\\boxed{A}\nANSWER: B", "B"),
        (r"\boxed{B}", "B"),
        (r"\boxed{B}. Done", "D"),
        ("The answer is (B) Yes", ""),
    ],
)
def test_letters(response, letter):
    scores, _ = grade("mathvista-boxed", [item("1", "2", choices=CHOICES)], {"1": response}, options=LATER)
    assert scores.extracted == (letter,)
    assert scores.columns["correct"][0] == (letter == "B")


@pytest.mark.parametrize(
    ("answer", "right", "wrong"),
    [
        ("4", ["4.0", r"4\%", r"400\%"], ["400", "0.04", r"4.0\%", "4.0003"]),
        ("4", ["2+2=4", r"x \approx 4", r"\frac{8}{2}", "2^2"], ["four", "3, 4", "**4**", "4.", ""]),
        ("4", ["4 cm", r"4 \text{ cm}^{2}", r"4^\circ", r"\textbf{4}"], ["4 N", "4°", r"\text{4 years}"]),
        ("0.5", [r"50\%", "1/2", ".5"], ["0,5"]),
        ("1200", ["1,200", "1{,}200", "1.2e3"], ["1 200", r"1\,200"]),
        ("[2014, 2016]", ["[2014, 2016]"], ["2014, 2016", "(2014,2016)", "[2016, 2014]"]),
    ],
)
def test_what_is_in_a_box(answer, right, wrong):
    boxes = [*right, *wrong]
    assert [
        one for one in boxes if is_right("mathvista-boxed", answer, rf"\boxed{{{one}}}", options=LATER)
    ] == right


@pytest.mark.parametrize(
    ("response", "right"),
    [
        (r"\boxed{4", False),
        (r"\boxed{3} and \boxed{4}", False),
        (r"\boxed{3} is a step on the way. \boxed{4}", True),
        (r"\boxed{4} so \boxed{4}", True),
        (r"\boxed{4} but the answer is 3", True),
        (r"\boxed{3}. The final answer is $4$. I hope it is correct.", True),
        ("The answer is 4 apples, not 3", True),
        ("Answer: $4$ of 9", True),
        ("It is 3 or 4", True),
        ("It is 8/2.", False),
    ],
)
def test_where_the_number_is_found(response, right):
    assert is_right("mathvista-boxed", "4", response, options=LATER) == right


def test_only_the_later_rules_show_in_the_signature():
    default = "benchmark:mathvista-boxed|grader:1"
    assert get_benchmark("mathvista-boxed").signature == default
    assert get_benchmark("mathvista-boxed", {"rules": "1.4"}).signature == default
    assert get_benchmark("mathvista-boxed", LATER).signature == f"{default}|rules:1.14"
    with pytest.raises(Refusal, match=r"Choose from 1\.4, 1\.14"):
        get_benchmark("mathvista-boxed", {"rules": "2"})


@pytest.mark.parametrize(("answer", "said", "choices"), [("2", "B", CHOICES), ("2", "2", None)])
def test_a_persons_answer_is_written_as_the_rules_read_it(answer, said, choices):
    prediction = get_benchmark("mathvista-boxed", LATER).as_prediction(said)
    assert is_right("mathvista-boxed", answer, prediction, options=LATER, choices=choices)
