"""The errors that users are meant to read."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Problem:
    """One thing wrong with a file. It never quotes gold."""

    what: str
    fix: str = ""
    where: str = ""

    def __str__(self) -> str:
        place = f"{self.where}: " if self.where else ""
        return f"{place}{self.what} {self.fix}".strip()


class Refusal(Exception):
    """A file cannot be used, for the listed reasons."""

    def __init__(self, *problems: Problem) -> None:
        super().__init__(*problems)
        self.problems = problems

    def __str__(self) -> str:
        return "\n".join(map(str, self.problems))


class FileTooLarge(Refusal):
    """The file's own size is past the limit."""


class WrongShape(ValueError):
    """An answer is not of the benchmark's kind. `what` follows "The answer", and never quotes it."""

    def __init__(self, what: str, fix: str = "") -> None:
        super().__init__(what)
        self.what, self.fix = what, fix


class ModelUnavailable(Exception):
    """The BERTScore model cannot be had. The message says why and what to do."""
