"""A sample in SciVQA's layout: seven questions on each figure, one of each type."""

import csv
import io
from collections.abc import Mapping
from random import Random

from sciboard.demo.samples import questions as ask
from sciboard.demo.samples.charts import ROWS, Chart, sample_charts
from sciboard.demo.samples.layout import Draft, Record, as_json, opaque_id

_TYPES: dict[str, ask.Ask] = {
    "closed-ended infinite answer set visual": ask.value_of_colour,
    "closed-ended infinite answer set non-visual": ask.gap,
    "closed-ended finite answer set binary visual": ask.compare_colours,
    "closed-ended finite answer set binary non-visual": ask.above_threshold,
    "closed-ended finite answer set non-binary visual": ask.highest_colour,
    "closed-ended finite answer set non-binary non-visual": ask.lowest_label,
    "unanswerable": ask.unanswerable,
}


def draft(random: Random) -> Draft:
    records, images, questions = [], {}, {}
    for chart in sample_charts():
        # Shuffled, or a row's place would tell that it is the unanswerable one.
        for kind in random.sample([*_TYPES], len(_TYPES)):
            item_id = opaque_id(random, 32)
            questions[item_id] = _TYPES[kind](chart, random)
            records.append(_record(item_id, chart, kind, questions[item_id]))
        images[records[-1]["image_file"]] = chart
    return Draft("gold.json", as_json(records), images, questions, ".csv", _predictions, has_wordy_team=True)


def _record(item_id: str, chart: Chart, kind: str, question: ask.Question) -> Record:
    figure_id = f"sample-figure-{chart.number:02}"
    return {
        "instance_id": item_id,
        "image_file": f"{figure_id}.png",
        "figure_id": figure_id,
        "caption": chart.caption,
        "figure_type": "bar chart" if chart.kind == ROWS else chart.kind,
        "compound": False,
        "figs_numb": "1",
        "qa_pair_type": kind,
        "question": question.text,
        "answer": question.answer,
        "answer_options": [{ask.LETTERS[place]: text} for place, text in enumerate(question.options)],
        "venue": "sample",
        "categories": chart.topic.domain,
        "source_dataset": f"sample-{chart.topic.domain}",
        "paper_id": "sample",
        "pdf_url": "",
    }


def _predictions(answers: Mapping[str, str]) -> str:
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows([("instance_id", "answer_pred"), *answers.items()])
    return text.getvalue()
