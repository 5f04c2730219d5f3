"""Questions about a chart, each with its answer and the mistakes that a careless reader makes."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from random import Random

from sciboard.demo.samples.charts import Chart

LETTERS = "ABCD"
UNANSWERABLE = "It is not possible to answer this question based only on the provided data."


@dataclass(frozen=True)
class Question:
    text: str
    answer: str
    mistakes: tuple[str, ...]
    #: Where there are options, the answer and the mistakes are their letters.
    options: tuple[str, ...] = ()


Ask = Callable[[Chart, Random], Question]


def value_of_colour(chart: Chart, random: Random) -> Question:
    asked, *others = random.sample(chart.points, 3)
    text = f"What {chart.measure}, in percent, does the {asked.colour} {chart.mark} show?"
    misread = (*(str(other.value) for other in others), f"About {asked.value + 1}")
    return Question(text, str(asked.value), misread)


def gap(chart: Chart, random: Random) -> Question:
    high, low = sorted(random.sample(chart.points, 2), key=lambda point: -point.value)
    text = f"By how many points does the {chart.measure} of {high.label} exceed that of {low.label}?"
    difference = high.value - low.value
    return Question(text, str(difference), (str(difference + 10), str(high.value)))


def compare_colours(chart: Chart, random: Random) -> Question:
    first, second = random.sample(chart.points, 2)
    marks = [f"the {point.colour} {chart.mark}" for point in (first, second)]
    return _yes_or_no(
        f"Does {marks[0]} show a higher {chart.measure} than {marks[1]}?", first.value > second.value
    )


def above_threshold(chart: Chart, random: Random) -> Question:
    point = random.choice(chart.points)
    threshold = point.value + random.choice((-3, 3))
    text = f"Is the {chart.measure} of {point.label} above {threshold}%?"
    return _yes_or_no(text, point.value > threshold)


def highest_colour(chart: Chart, random: Random) -> Question:
    text = f"What colour is the {chart.mark} with the highest {chart.measure}?"
    return _choice(text, [point.colour.capitalize() for point in chart.ranked], random)


def lowest_label(chart: Chart, random: Random) -> Question:
    text = f"Which {chart.topic.subject} has the lowest {chart.measure}?"
    return _choice(text, [point.label for point in reversed(chart.ranked)], random)


def value_of_label(chart: Chart, random: Random) -> Question:
    points = random.sample(chart.points, len(LETTERS))
    text = f"What is the {chart.measure} of {points[0].label}?"
    return _choice(text, [f"{point.value}%" for point in points], random)


def runner_up(chart: Chart, random: Random) -> Question:
    first, second, *rest = (point.label for point in chart.ranked)
    text = f"Which {chart.topic.subject} has the second highest {chart.measure}?"
    return _choice(text, [second, first, *rest], random)


def count_above(chart: Chart, random: Random) -> Question:
    count = random.randrange(1, len(chart.points))
    text = f"For how many {chart.mark}s is the {chart.measure} above {chart.ranked[count].value + 1}%?"
    return Question(text, str(count), (str(count + 1), str(count - 1)))


def mean(chart: Chart, random: Random) -> Question:
    total, count = sum(point.value for point in chart.points), len(chart.points)
    text = f"What is the mean {chart.measure}, in percent, to one decimal place?"
    return Question(text, f"{total / count:.1f}", (f"{total / (count - 1):.1f}", f"{total / count + 2:.1f}"))


def slice_angle(chart: Chart, random: Random) -> Question:
    point = random.choice(chart.points)
    share = point.value / sum(other.value for other in chart.points)
    text = (
        r"A circle is cut into sectors of $\theta_i = 360^\circ \cdot v_i / \sum_j v_j$ "
        "for the labelled values $v_i$. "
        f"What is the angle of the sector for {point.label}, in degrees, to one decimal place?"
    )
    return Question(text, f"{360 * share:.1f}", (f"{180 * share:.1f}", f"{100 * share:.1f}"))


def unanswerable(chart: Chart, random: Random) -> Question:
    point = random.choice(chart.points)
    start = random.choice(("What is the standard deviation of", "How many measurements lie behind"))
    text = f"{start} the {chart.measure} of {point.label}?"
    return Question(text, UNANSWERABLE, (str(point.value), "The figure does not say."))


def _yes_or_no(text: str, is_true: bool) -> Question:
    return Question(text, "Yes", ("No",)) if is_true else Question(text, "No", ("Yes",))


def _choice(text: str, candidates: Sequence[str], random: Random) -> Question:
    """The first candidate is right."""
    options = random.sample(candidates[: len(LETTERS)], len(LETTERS))
    answer = LETTERS[options.index(candidates[0])]
    return Question(text, answer, tuple(LETTERS.replace(answer, "")), tuple(options))
