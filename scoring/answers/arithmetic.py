"""The value of a short LaTeX expression, by a small grammar over floats. Nothing is run as code."""

import math
import re
from collections import deque

#: Bounds the time and the depth of recursion. Floats keep each step constant: a tower of powers overflows.
_LONGEST_EXPRESSION = 120

_DECIMAL = r"(?:\d++(?:\.\d*+)?|\.\d++)(?:[eE][+-]?\d++)?"
_TOKEN = re.compile(rf"{_DECIMAL}|\\(?:[dt]?frac|sqrt|pi|times|cdot|div)|\S")
_MIXED_NUMBER = re.compile(r"(?<![\d.^])(\d++)(\\[dt]?frac\{\d++\}\{\d++\})")
_SYNONYMS = {
    **dict.fromkeys((r"\times", r"\cdot", "×"), "*"),
    **dict.fromkeys((r"\dfrac", r"\tfrac"), r"\frac"),
    r"\div": "/",
    "÷": "/",
    "−": "-",
    "π": r"\pi",
    "√": r"\sqrt",
}
_CLOSERS = {"(": ")", "{": "}", "[": "]"}
#: What multiplies the value before it without a sign, as in `2\sqrt{3}`.
_IMPLICIT_FACTORS = ("(", r"\sqrt", r"\pi", r"\frac")

Tokens = deque[str]


def evaluate(expression: str) -> float | None:
    """The finite value of numbers, signs, fractions, roots, powers and pi; None for anything else."""
    if len(expression) > _LONGEST_EXPRESSION:
        return None
    braced = re.sub(r"(?<=frac)(\d)(\d)", r"{\1}{\2}", expression)
    plain = _MIXED_NUMBER.sub(r"(\1+\2)", braced)
    tokens = deque(_SYNONYMS.get(token, token) for token in _TOKEN.findall(plain))
    try:
        value = _sum(tokens)
    except (ArithmeticError, ValueError, IndexError):
        return None
    return value if math.isfinite(value) and not tokens else None


def _take(tokens: Tokens, *wanted: str) -> str:
    return tokens.popleft() if tokens and tokens[0] in wanted else ""


def _sum(tokens: Tokens) -> float:
    value = _product(tokens)
    while tokens and tokens[0] in ("+", "-"):
        value += _product(tokens)
    return value


def _product(tokens: Tokens) -> float:
    value = _power(tokens)
    while tokens and tokens[0] in ("*", "/", *_IMPLICIT_FACTORS):
        value = value / _power(tokens) if _take(tokens, "*", "/") == "/" else value * _power(tokens)
    return value


def _power(tokens: Tokens) -> float:
    if sign := _take(tokens, "+", "-"):
        return -_power(tokens) if sign == "-" else _power(tokens)
    base = _atom(tokens)
    return math.pow(base, _power(tokens)) if _take(tokens, "^") else base


def _atom(tokens: Tokens) -> float:
    token = tokens.popleft()
    if token in _CLOSERS:
        value = _sum(tokens)
        if not _take(tokens, _CLOSERS[token]):
            raise ValueError("unbalanced brackets")
        return value
    if token == r"\frac":
        return _atom(tokens) / _atom(tokens)
    if token == r"\sqrt":
        degree = _atom(tokens) if tokens[0] == "[" else 2
        radicand = _atom(tokens)
        if radicand < 0 and degree % 2 == 1:
            return -math.pow(-radicand, 1 / degree)
        return math.pow(radicand, 1 / degree)
    return math.pi if token == r"\pi" else float(token)
