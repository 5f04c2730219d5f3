"""Problems and warnings, gathered while a file is read, and bounded in number and length."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from scoring.errors import FileTooLarge, Problem, Refusal
from scoring.limits import KB, MB, Limits

_EXAMPLES = 5
_QUOTED_LENGTH = 60
_PROBLEMS_LISTED = 20
_PROBLEMS_COUNTED = 1000

_LIMIT_WORDS = {
    "upload_bytes": ("The file is larger than the upload limit of {}.", "Compress it, or drop other fields."),
    "unpacked_bytes": ("The file unpacks to more than the limit of {}.", "Keep only ids and answers."),
    "rows": ("The file has more than the limit of {} rows.", "Keep one row for each item."),
    "row_bytes": ("A row is larger than the limit of {}.", "Keep only ids and answers."),
    "nesting": ("The data is nested deeper than the limit of {} levels.", "Write a flat list of records."),
    "answer_text_bytes": (
        "The distinct answers hold more than the limit of {} of text for BERTScore.",
        "Give the final answers alone, without the reasoning.",
    ),
}


def past_limit(limits: Limits, name: str, *, where: str = "", advice: str = "") -> Refusal:
    what, fix = _LIMIT_WORDS[name]
    value = getattr(limits, name)
    amount = _size(value) if name.endswith("_bytes") else f"{value:,}"
    fix = f"{advice or fix} ({Limits.variable(name)} sets this limit.)"
    kind = FileTooLarge if name == "upload_bytes" else Refusal
    return kind(Problem(what.format(amount), fix, where))


def _size(size: int) -> str:
    for unit, name in ((1024 * MB, "GB"), (MB, "MB"), (KB, "KB")):
        if size >= unit and size % unit == 0:
            return f"{size // unit:,} {name}"
    return f"{size:,} bytes"


@contextmanager
def refusing_damage(kind: str) -> Iterator[None]:
    """Around a library that parses a binary format: on damaged input these raise errors of any type."""
    try:
        yield
    except Refusal:
        raise
    except Exception as error:
        raise Refusal(Problem(f"The {kind} is damaged or cut short.", "Save it again.")) from error


def quote(text: str) -> str:
    """An id or a name from a file, made short and printable."""
    return repr(text[:_QUOTED_LENGTH] + "…" * (len(text) > _QUOTED_LENGTH))


def first_few(names: Sequence[str], shown: int = _EXAMPLES) -> str:
    return ", ".join(map(quote, names[:shown])) + ", …" * (len(names) > shown)


def _position(problem: Problem) -> list[int]:
    return [int(number) for number in re.findall(r"\d{1,18}", problem.where)]


class Findings:
    def __init__(self) -> None:
        self._problems: list[Problem] = []
        self._remarks: list[str] = []
        self._counts: Counter[str] = Counter()
        self._examples: dict[str, list[str]] = defaultdict(list)

    def problem(self, problem: Problem) -> None:
        """Note a reason to refuse the file, and read on to find the others."""
        self._problems.append(problem)
        if len(self._problems) >= _PROBLEMS_COUNTED:
            raise Refusal(Problem("The file has too many problems to check it to its end."))

    def warn(self, remark: str) -> None:
        self._remarks.append(remark)

    def count(self, subject: str, example: str) -> None:
        """Add one case to the single warning about this subject."""
        self._counts[subject] += 1
        if self._counts[subject] <= _EXAMPLES + 1:
            self._examples[subject].append(example if self._counts[subject] <= _EXAMPLES else "…")

    @property
    def warnings(self) -> tuple[str, ...]:
        counted = (f"{one}: {self._counts[one]:,} ({', '.join(few)})." for one, few in self._examples.items())
        return (*self._remarks, *counted)

    @contextmanager
    def refusing(self) -> Iterator[None]:
        """At the end, raise one refusal with the noted problems and whichever stopped the reading."""
        try:
            yield
        except Refusal as refusal:
            raise type(refusal)(*self._listed(), *refusal.problems) from refusal.__cause__
        if self._problems:
            raise Refusal(*self._listed())

    def _listed(self) -> list[Problem]:
        listed = sorted(self._problems, key=_position)[:_PROBLEMS_LISTED]
        if more := len(self._problems) - len(listed):
            listed.append(Problem(f"Further problems, not listed here: {more:,}."))
        return listed
