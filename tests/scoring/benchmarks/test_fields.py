import pytest

from scoring.benchmarks.fields import list_of, mapping_of


@pytest.mark.parametrize(
    "value", [["1.50", "o'clock"], '[1.50, "o\'clock"]', "['1.50', \"o'clock\"]", "['1.50'\n \"o'clock\"]"]
)
def test_a_list_in_any_spelling(value):
    assert list_of(value) == ["1.50", "o'clock"]


@pytest.mark.parametrize(("value", "entries"), [(None, []), (" ", []), (True, ["true"]), ("[a", ["[a"])])
def test_what_is_no_list(value, entries):
    assert list_of(value) == entries


def test_an_object_as_pandas_writes_it():
    text = "{'task': 'array(', 'skills': array(['a', 'b'],\n      dtype=object)}"
    assert mapping_of(text) == {"task": "array(", "skills": ["a", "b"]}
