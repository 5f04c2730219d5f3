"""Coverage-guided fuzzing. Needs `pip install atheris`; it is not part of the test suite.

    python -m tests.fuzz.run readers|extractors CORPUS_FOLDER [-max_total_time=600]

A reader may only answer or refuse, and a grader only answer. Any other exception, an input that takes ten
seconds, or 2 GB of memory stops the run and saves the input in the folder.
"""

import io
import sys
from contextlib import suppress
from pathlib import Path

import atheris

with atheris.instrument_imports(include=["scoring"]):
    from scoring import (
        Gold,
        GradingContext,
        Item,
        Limits,
        Predictions,
        Refusal,
        get_benchmark,
        read_gold,
        read_predictions,
    )
    from scoring.metrics.answer_accuracy import is_right

    BENCHMARKS = [
        get_benchmark(name) for name in ("mathvista", "mathvista-boxed", "verisciqa", "sciclaimeval-task1")
    ]

from tests.sample_files import FILES, PACKERS, Exact, every_form

LIMITS = Limits(unpacked_bytes=1 << 22, rows=1000)
QUESTIONS = [
    ("2.5", {"question_type": "free_form", "answer_type": "float", "precision": 1}),
    ("12", {"question_type": "free_form", "answer_type": "integer"}),
    ("[1, 2]", {"question_type": "free_form", "answer_type": "list"}),
    ("No", {"question_type": "multi_choice", "answer_type": "text", "choices": ["Yes", "No"]}),
    (
        "45°",
        {"question_type": "multi_choice", "answer_type": "text", "choices": ["30°", "45°", "\\frac{1}{2}"]},
    ),
]
GOLD = Gold(
    tuple(
        Item(str(n), (answer,), {"question": "How many?", **fields})
        for n, (answer, fields) in enumerate(QUESTIONS)
    )
)
ASKED = [
    Item(item_id, (), {"question": f"Which line is highest in panel {panel}?", "metadata": {"id": item_id}})
    for item_id, panel in (("1", 1), ("2", 2), ("q1", 3), ("q2", 3))
]
CHOICES = [
    *[{}] * 5,
    {"id_field": "(question)"},
    {"id_field": "index", "prediction_field": "output.choices.0"},
]


def readers(data):
    benchmark = [Exact(), *BENCHMARKS][len(data) % (1 + len(BENCHMARKS))]
    with suppress(Refusal):
        read = read_predictions(
            benchmark,
            io.BytesIO(data),
            ["1", "2", "q1", "q2"],
            allow_partial=True,
            limits=LIMITS,
            items=ASKED,
            **CHOICES[len(data) % len(CHOICES)],
        )
        "".join(text for texts in read.answers.values() for text in texts).encode()
    with suppress(Refusal):
        benchmark.grade(
            read_gold(benchmark, io.BytesIO(data), limits=LIMITS),
            Predictions({"1": ("A",)}),
            GradingContext(),
        )


def reader_seeds():
    records = [
        {
            "item_id": str(n),
            "answer_pred": "A",
            "id": str(n),
            "answer": "B",
            "label": "Refuted",
            "choices": "['a' 'b']",
        }
        for n in (1, 2)
    ]
    for _, content in every_form(records):
        yield from (pack(content) for pack in PACKERS.values())
    yield from (path.read_bytes() for path in sorted(FILES.glob("*/*")))
    yield b'{"version": 2, "eval": {"task": 1}, "samples": [{"id": 1, "epoch": 1, "input": 0, "output": {}}]}'
    yield b'{"index": 0, "model_output": {"choices": [{"message": {"content": [{"text": "A"}]}}]}}'
    yield b'{"index": 0, "sample_score": {"group_id": 0, "score": {"prediction": "A"}}}'
    yield b'{"submission": {"question_id": 1, "extraction": "A"}, "filtered_resps": ["A"]}'
    yield b'{"1": {"answer": "2.5", "question_type": "free_form", "answer_type": "float", "precision": 1}}'


def extractors(data):
    text = data.decode(errors="ignore")
    for are_responses in (True, False):
        predictions = Predictions(dict.fromkeys(GOLD.ids, (text,)), are_responses=are_responses)
        BENCHMARKS[0].grade(GOLD, predictions, GradingContext())
    for benchmark in BENCHMARKS[1:]:
        benchmark.grade(GOLD, predictions, GradingContext())
    for reference in ("1,000.5%", "A,C", "Yes", "red line"):
        is_right(text, reference)


def extractor_seeds():
    yield from (
        text.encode()
        for text in (
            r"So \boxed{\frac{\sqrt[3]{8}}{2^{3}} \text{ cm}}",
            r"The final answer is $9^{9^{9}} \times 10^{-3}$. I hope it is right.",
            "<think>3</think> **Answer:** (B) 45°, or twenty-one, 1,000.5%",
            "答案是 [1, 2]. ANSWER: x = -1e5\n(A) Yes\n(B) No",
        )
    )


if __name__ == "__main__":
    program, name, folder, *flags = sys.argv
    target, seeds = {"readers": (readers, reader_seeds), "extractors": (extractors, extractor_seeds)}[name]
    Path(folder).mkdir(exist_ok=True)
    for number, seed in enumerate(seeds()):
        (Path(folder) / f"seed-{number}").write_bytes(seed)
    limits = ["-max_total_time=600", "-timeout=10", "-rss_limit_mb=2048", f"-artifact_prefix={folder}/"]
    atheris.Setup([program, folder, *limits, *flags], target)
    atheris.Fuzz()
