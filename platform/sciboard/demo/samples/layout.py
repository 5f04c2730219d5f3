"""What each benchmark's sample is made of."""

import json
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from random import Random
from typing import Any

from sciboard.demo.samples.charts import Chart
from sciboard.demo.samples.questions import Question

Record = dict[str, Any]


@dataclass(frozen=True)
class Draft:
    """A sample before it is written to disk."""

    gold_name: str
    gold_text: str
    #: By path within the folder of images.
    images: Mapping[str, Chart]
    #: By item id.
    questions: Mapping[str, Question]
    predictions_suffix: str
    #: The text of a prediction file, from the answers by item id.
    predictions_text: Callable[[Mapping[str, str]], str]
    #: Whether one team answers in sentences, to show how a measure of overlap treats it.
    has_wordy_team: bool = False


def opaque_id(random: Random, digits: int = 8) -> str:
    return f"{random.getrandbits(4 * digits):0{digits}x}"


def as_json(value: object) -> str:
    return json.dumps(value, indent=2) + "\n"


def as_json_lines(records: Iterable[Record]) -> str:
    return "".join(json.dumps(record) + "\n" for record in records)
