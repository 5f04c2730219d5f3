"""The notation that EvalScope 1.4 reads: boxes, and number words up to twenty."""

from scoring.answers.markup import last_box
from scoring.answers.numerals import WORD_VALUES

__all__ = ["NUMBER_WORDS", "last_box"]

NUMBER_WORDS = {word: str(value) for word, value in WORD_VALUES.items() if value <= 20}
