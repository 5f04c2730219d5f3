"""A sample in MathVista's layout, with every task and skill of its customary table."""

from collections.abc import Mapping
from dataclasses import replace
from itertools import product
from random import Random

from sciboard.demo.samples import questions as ask
from sciboard.demo.samples.charts import LINE, ROWS, Chart, sample_charts
from sciboard.demo.samples.layout import Draft, Record, as_json, as_json_lines

_CHART_COUNT = 10
#: The task, grade and skills of each kind of question.
_KINDS: dict[ask.Ask, tuple[str, str, list[str]]] = {
    ask.mean: ("figure question answering", "high school", ["statistical reasoning", "arithmetic reasoning"]),
    ask.runner_up: ("figure question answering", "elementary school", ["logical reasoning"]),
    ask.slice_angle: (
        "geometry problem solving",
        "high school",
        ["geometry reasoning", "algebraic reasoning"],
    ),
    ask.gap: ("math word problem", "elementary school", ["arithmetic reasoning"]),
    ask.lowest_label: ("textbook question answering", "college", ["scientific reasoning"]),
    ask.count_above: ("visual question answering", "elementary school", ["numeric commonsense"]),
}


def draft(random: Random) -> Draft:
    records, images, questions = {}, {}, {}
    items = list(product(sample_charts()[:_CHART_COUNT], _KINDS))
    random.shuffle(items)
    for number, (chart, kind) in enumerate(items, start=1):
        pid = str(number)
        questions[pid] = kind(chart, random)
        records[pid] = _record(pid, chart, questions[pid], *_KINDS[kind])
        images[records[pid]["image"]] = chart
    return Draft("gold.json", as_json(records), images, questions, ".json", _authors_output)


def boxed_draft(random: Random) -> Draft:
    return replace(draft(random), predictions_suffix=".jsonl", predictions_text=_evalscope_output)


def _record(
    pid: str, chart: Chart, question: ask.Question, task: str, grade: str, skills: list[str]
) -> Record:
    choices = list(question.options)
    is_float = "." in question.answer
    return {
        "question": question.text,
        "image": f"images/sample-{chart.number}.jpg",
        "choices": choices or None,
        "unit": None,
        "precision": 1 if is_float else None,
        "answer": choices[ask.LETTERS.index(question.answer)] if choices else question.answer,
        "question_type": "multi_choice" if choices else "free_form",
        "answer_type": "text" if choices else "float" if is_float else "integer",
        "pid": pid,
        "metadata": {
            "split": "sample",
            "language": "english",
            "source": "Sample charts",
            "category": "math-targeted-vqa",
            "task": task,
            "context": {LINE: "line plot", ROWS: "bar chart"}.get(chart.kind, chart.kind),
            "grade": grade,
            "skills": skills,
        },
    }


def _response(answer: str) -> str:
    return f"Reading the labelled values off the chart, the answer is {answer}."


def _authors_output(answers: Mapping[str, str]) -> str:
    return as_json(
        {
            pid: {"pid": pid, "response": _response(answer), "extraction": answer}
            for pid, answer in answers.items()
        }
    )


def _evalscope_output(answers: Mapping[str, str]) -> str:
    messages = {pid: {"content": _response(rf"$\boxed{{{answer}}}$")} for pid, answer in answers.items()}
    return as_json_lines(
        {"index": int(pid) - 1, "pid": pid, "model_output": {"choices": [{"message": message}]}}
        for pid, message in messages.items()
    )
