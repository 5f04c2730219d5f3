"""SciVQA's seven types of question, and the rules that hold for a model's drafts and people's edits."""

from dataclasses import dataclass, replace
from enum import Enum, auto

from scoring.benchmark import Benchmark
from scoring.benchmarks.scivqa import SciVQA
from scoring.metrics.answer_match import fold, read_options

LETTERS = "ABCD"
MAX_SUBFIGURES = 100
_YES_OR_NO = {"yes": "Yes", "true": "Yes", "no": "No", "false": "No"}


class Form(Enum):
    OPEN = auto()
    BINARY = auto()
    CHOICE = auto()
    UNANSWERABLE = auto()


@dataclass(frozen=True)
class QuestionType:
    #: As in the field `qa_pair_type`.
    name: str
    label: str
    form: Form
    #: Whether it names a colour, shape, size, position, height or direction. No rule can check that.
    is_visual: bool = False


TYPES = {
    one.name: one
    for one in (
        QuestionType("closed-ended infinite answer set visual", "Open, visual", Form.OPEN, True),
        QuestionType("closed-ended infinite answer set non-visual", "Open, non-visual", Form.OPEN),
        QuestionType("closed-ended finite answer set binary visual", "Yes or no, visual", Form.BINARY, True),
        QuestionType(
            "closed-ended finite answer set binary non-visual", "Yes or no, non-visual", Form.BINARY
        ),
        QuestionType(
            "closed-ended finite answer set non-binary visual", "Options, visual", Form.CHOICE, True
        ),
        QuestionType(
            "closed-ended finite answer set non-binary non-visual", "Options, non-visual", Form.CHOICE
        ),
        QuestionType("unanswerable", "Unanswerable", Form.UNANSWERABLE),
    )
}


class BrokenRule(ValueError):
    """Its text tells a model or a person what to change."""

    def __init__(self, part: str, message: str) -> None:
        super().__init__(message)
        #: `text`, `options`, `answers` or `subfigures`.
        self.part = part


@dataclass(frozen=True)
class Question:
    type: QuestionType
    text: str
    #: The accepted answers. For options, each is a list of letters, as `A,C`.
    answers: tuple[str, ...] = ()
    options: tuple[str, ...] = ()


def has_question_types(benchmark: Benchmark) -> bool:
    return isinstance(benchmark, SciVQA)


def checked(question: Question) -> Question:
    """The question in the gold's spelling, as `Yes` for `yes.` and `A,C` for `(c) and (a)`."""
    text = question.text.strip()
    if not text:
        raise BrokenRule("text", "The question is empty.")
    options = _checked_options(question)
    answers = tuple(answer.strip() for answer in question.answers if answer.strip())
    if question.type.form == Form.UNANSWERABLE:
        answers = answers or (SciVQA.unanswerable,)
    if not answers:
        raise BrokenRule("answers", "The answer is empty.")
    spelled = tuple(dict.fromkeys(_spelled(answer, question.type.form, options) for answer in answers))
    if question.type.form == Form.BINARY and len(spelled) > 1:
        raise BrokenRule("answers", "The answer cannot be both Yes and No.")
    return replace(question, text=text, answers=spelled, options=options)


def check_subfigures(is_compound: bool, subfigures: int) -> None:
    if is_compound and not 2 <= subfigures <= MAX_SUBFIGURES:
        raise BrokenRule("subfigures", f"A compound figure has from 2 to {MAX_SUBFIGURES} subfigures.")
    if not is_compound and subfigures != 1:
        raise BrokenRule("subfigures", "A figure that is not compound counts as 1 subfigure.")


def _checked_options(question: Question) -> tuple[str, ...]:
    options = tuple(option.strip() for option in question.options if option.strip())
    if question.type.form != Form.CHOICE:
        if options:
            raise BrokenRule("options", "A question of this type has no options.")
    elif len(options) != len(LETTERS) or len(question.options) != len(LETTERS):
        raise BrokenRule("options", f"A question of this type has four options, and not {len(options)}.")
    elif len(set(options)) < len(options):
        raise BrokenRule("options", "Two options are the same.")
    return options


def _spelled(answer: str, form: Form, options: tuple[str, ...]) -> str:
    is_unanswerable = fold(answer) == fold(SciVQA.unanswerable)
    match form:
        case Form.UNANSWERABLE if is_unanswerable:
            return SciVQA.unanswerable
        case Form.UNANSWERABLE:
            raise BrokenRule("answers", f"The answer of an unanswerable question is “{SciVQA.unanswerable}”")
        case Form.BINARY if fold(answer) in _YES_OR_NO:
            return _YES_OR_NO[fold(answer)]
        case Form.BINARY:
            raise BrokenRule("answers", "The answer must be Yes or No.")
        case Form.CHOICE:
            return _letters(answer, options)
    if is_unanswerable:
        raise BrokenRule(
            "answers", "A question of this type must have an answer in the figure or its caption."
        )
    if fold(answer) in ("yes", "no"):
        raise BrokenRule("answers", "An open question cannot be answered with Yes or No.")
    return answer


def _letters(answer: str, options: tuple[str, ...]) -> str:
    letters = read_options(answer)
    if letters and letters <= set(LETTERS):
        return ",".join(sorted(letters))
    if answer in options:
        return LETTERS[options.index(answer)]
    raise BrokenRule(
        "answers", "The answer must be the letters of the right options, from A to D, as B or A,C."
    )
