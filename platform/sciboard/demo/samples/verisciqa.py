"""A sample in the layout assumed for VeriSciQA: four options, one letter."""

from collections.abc import Mapping
from itertools import product
from random import Random

from sciboard.demo.samples import questions as ask
from sciboard.demo.samples.charts import sample_charts
from sciboard.demo.samples.layout import Draft, as_json_lines

_CHART_COUNT = 14
_KINDS = (ask.highest_colour, ask.lowest_label, ask.runner_up, ask.value_of_label)


def draft(random: Random) -> Draft:
    records, images, questions = [], {}, {}
    for number, (chart, kind) in enumerate(product(sample_charts()[:_CHART_COUNT], _KINDS)):
        image = f"sample-{chart.number}.jpg"
        images[image] = chart
        question = questions[str(number)] = kind(chart, random)
        records.append(
            {
                "id": number,
                "image": image,
                "question": question.text,
                "options": question.options,
                "answer": question.answer,
                "domain": chart.topic.domain,
                "figure_type": chart.kind,
            }
        )
    return Draft("gold.jsonl", as_json_lines(records), images, questions, ".jsonl", _predictions)


def _predictions(answers: Mapping[str, str]) -> str:
    return as_json_lines({"id": int(number), "prediction": answer} for number, answer in answers.items())
