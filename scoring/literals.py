"""Lists and objects that a table's writer flattened to text."""

import ast
import json
import re
import warnings
from contextlib import suppress
from functools import lru_cache
from typing import Any

_QUOTED = r"""(?:'(?:[^'\\]|\\.)*+'|"(?:[^"\\]|\\.)*+")"""
#: pandas writes a list that it read from parquet as `['a' 'b']`, or inside a dict as `array([...], ...)`.
_NUMPY_SYNTAX = re.compile(rf"""({_QUOTED})(\s+(?=['"]))?|array\(|,\s*dtype=object\)""")
_LONGEST_PYTHON_LITERAL = 20_000


@lru_cache(maxsize=256)
def parse_literal(text: str) -> Any:
    """JSON values from JSON's, Python's or NumPy's spelling, or else the text itself."""
    with suppress(ValueError, RecursionError):
        return json.loads(text, parse_float=str, parse_int=str, parse_constant=str)
    if len(text) > _LONGEST_PYTHON_LITERAL:
        return text
    as_python = _NUMPY_SYNTAX.sub(lambda part: (part[1] or "") + ("," if part[2] else ""), text)
    unparsable = (ValueError, SyntaxError, TypeError, RecursionError, MemoryError)
    with suppress(*unparsable), warnings.catch_warnings(action="ignore"):
        return json.loads(json.dumps(ast.literal_eval(as_python)))
    return text
