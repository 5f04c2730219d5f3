"""One Arrow type for a column whose values are any JSON values, so that all splits can share a schema."""

import json
from collections import defaultdict
from collections.abc import Iterable
from typing import Any

import pyarrow as pa

_MOST_KEYS = 100
#: Beyond these, a float and a 64-bit integer lose digits.
_EXACT_FLOATS, _INTEGERS = 2**53, 2**63


def common_type(values: Iterable[Any]) -> Any:
    """Text where nothing else holds them all. Among other kinds, an empty text counts as no value."""
    present = [value for value in values if value is not None and value != ""]
    kinds = set(map(type, present))
    if list in kinds:
        return pa.list_(common_type(entry for value in present for entry in _listed(value)))
    if kinds == {bool}:
        return pa.bool_()
    if kinds == {int} and all(abs(value) < _INTEGERS for value in present):
        return pa.int64()
    if (
        kinds
        and kinds <= {int, float}
        and all(abs(one) <= _EXACT_FLOATS for one in present if type(one) is int)
    ):
        return pa.float64()
    if kinds == {dict} and 0 < len(fields := by_key(present)) <= _MOST_KEYS:
        return pa.struct({key: common_type(found) for key, found in fields.items()})
    return pa.string()


def by_key(records: Iterable[dict[str, Any]]) -> dict[str, list[Any]]:
    columns = defaultdict(list)
    for record in records:
        for key, value in record.items():
            columns[key].append(value)
    return columns


def as_type(value: Any, kind: Any) -> Any:
    """One of the values that `common_type` was given, as that type has it."""
    if value is None:
        return None
    if pa.types.is_string(kind):
        return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
    if value == "":
        return None
    if pa.types.is_list(kind):
        return [as_type(entry, kind.value_type) for entry in _listed(value)]
    if pa.types.is_struct(kind):
        return {key: as_type(one, kind.field(key).type) for key, one in value.items()}
    return value


def _listed(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [value]
