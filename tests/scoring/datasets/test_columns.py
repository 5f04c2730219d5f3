import pyarrow as pa
import pytest

from scoring.datasets.columns import as_type, common_type


@pytest.mark.parametrize(
    ("values", "expected"),
    [
        ([None, ""], [None, ""]),
        ([1, "", 2.5], [1.0, None, 2.5]),
        ([True, 1, "x"], ["true", "1", "x"]),
        ([2**70, 1], [str(2**70), "1"]),
        ([2**60 + 1, 0.5], [str(2**60 + 1), "0.5"]),
        ([[], ["a", ""], "b", ""], [[], ["a", ""], ["b"], None]),
        ([{}, {}], ["{}", "{}"]),
        ([{"a": 1}, "b"], ['{"a": 1}', "b"]),
        ([{"a": 1}, {"a": "x", "b": []}], [{"a": "1", "b": None}, {"a": "x", "b": []}]),
    ],
)
def test_any_values_fit_one_column(values, expected):
    kind = common_type(values)
    assert pa.array([as_type(value, kind) for value in values], kind).to_pylist() == expected
