"""Forms of an answer that lower its score whatever the gold, and that a warning should name."""

import re
from collections.abc import Iterator

from scoring.benchmark import Benchmark

_THOUGHTS = re.compile(r"[<◁\[]/?(think(ing)?|thought|reasoning)[>▷\]]", re.IGNORECASE)
_LETTER = re.compile(r"[^\W\d_]")
#: A lone Greek letter is mathematics, in an answer of any script.
_GREEK_SYMBOL = re.compile(r"(?<![\u0370-\u03ff])[\u0370-\u03ff](?![\u0370-\u03ff])")
_LETTERS_SEEN = 1000
#: As pandas and NumPy write a label that they hold as a float.
_WHOLE_AS_DECIMAL = re.compile(r"-?\d(\d*\.0|\.\d{18}e\+\d\d)")

DROPPED_BY_ROUGE = "mostly in a script that ROUGE drops (it keeps only a to z and digits)"


def uses_rouge(benchmark: Benchmark) -> bool:
    """With the tokenizer that drops other scripts."""
    has_rouge = any(metric.name.startswith(("rouge1.", "rougeL.")) for metric in benchmark.metrics)
    return has_rouge and benchmark.settings().get("tokenizer") != "unicode"


def is_dropped_by_rouge(text: str) -> bool:
    if text.isascii():
        return False
    letters = _LETTER.findall(_GREEK_SYMBOL.sub("", text[:_LETTERS_SEEN]))
    return 2 * sum(not letter.isascii() for letter in letters) > len(letters)


def faults_of(answer: str, benchmark: Benchmark, *, is_response: bool) -> Iterator[str]:
    """Each is the subject of a warning that counts the answers which have it."""
    if not answer.strip():
        yield "Empty answers, counted as wrong"
        return
    if not is_response and _THOUGHTS.search(answer):
        yield "Answers with a <think> block or the like, graded as typed (remove the block)"
    if benchmark.answer_shape:
        return
    if benchmark.reads_lines and _WHOLE_AS_DECIMAL.fullmatch(answer):
        yield "Answers with a decimal point, graded as typed (the label 1 is not 1.0)"
    if complaint := benchmark.complaint_about(answer):
        yield f"Answers that are {complaint}, counted as wrong"
    if is_dropped_by_rouge(answer) and uses_rouge(benchmark):
        yield f"Answers {DROPPED_BY_ROUGE}"
