import gzip
import json

import pyarrow as pa
import pytest

from scoring import FileTooLarge, Limits
from tests.sample_files import BINARY_WRITERS, TEXT_WRITERS, Exact, answers, parquet, read, refusal, zipped

WRITERS = TEXT_WRITERS | BINARY_WRITERS


def records(count, text="A"):
    return [{"item_id": str(number), "answer_pred": text} for number in range(count)]


def test_the_size_of_the_file():
    assert answers('{"1": "A"}', ["1"], limits=Limits(upload_bytes=10)) == ["A"]
    with pytest.raises(FileTooLarge, match=r"limit of 9 bytes.*SCIBOARD_MAX_UPLOAD_BYTES"):
        read('{"1": "A"}', ["1"], limits=Limits(upload_bytes=9))


def test_limits_come_from_the_environment(monkeypatch):
    monkeypatch.setenv("SCIBOARD_MAX_ROWS", "1")
    assert "limit of 1 rows" in refusal({"1": "A", "2": "B"})


@pytest.mark.parametrize("count", [1, 1200])
@pytest.mark.parametrize("form", WRITERS)
def test_rows_up_to_the_limit_and_no_more(form, count):
    limits = Limits(rows=count)
    assert answers(WRITERS[form](records(count, 'a,"\n')), ["0"], limits=limits) == ['a,"\n']
    assert f"limit of {count:,} rows" in refusal(WRITERS[form](records(count + 1)), ["0"], limits=limits)


@pytest.mark.parametrize(
    "content",
    [
        gzip.compress(b" " * 200_000),
        gzip.compress(b" " * 200_000) + gzip.compress(b" "),
        zipped({"a.csv": b" " * 200_000}),
        zipped({"a.zip": zipped({"a.csv": b" " * 200_000})}),
        BINARY_WRITERS["xlsx"]([{"id": number, "pred": str(number) * 9000} for number in range(20)]),
        parquet(records(300, "x" * 1000)),
        parquet(pa.table({"id": [1], "pred": [["x" * 1000] * 300]})),
    ],
    ids=["gzip", "gzip that understates", "zip", "nested zip", "xlsx", "parquet", "parquet list"],
)
def test_unpacked_size(content):
    assert "unpacks to more than the limit of 100 KB" in refusal(
        content, limits=Limits(unpacked_bytes=102_400)
    )


def test_a_gzip_bomb_is_refused_before_it_is_unpacked():
    members = gzip.compress(bytes(2**20)) * 2000
    # Unpacking as far as the limit would meet the damage first.
    assert "limit of 1 GB" in refusal(members[:200_000] + b"damage" + members)


@pytest.mark.parametrize("row", [b"1,A\n", b'{"id": 1}\n'])
def test_too_many_packed_rows_are_refused_before_all_are_unpacked(row):
    packed = gzip.compress(row * 600_000)
    assert "limit of 10 rows" in refusal(packed + b"damage" + packed, limits=Limits(rows=10))


def test_archives_within_archives():
    content = b"id,pred\n1,A\n"
    for _ in range(4):
        content = gzip.compress(content)
    assert answers(content, ["1"]) == ["A"]
    assert "nested past the limit of 4" in refusal(gzip.compress(content))


def test_nesting():
    def nested(depth):
        return f'[{{"id": 1, "pred": "{"[" * 99}", "more": {"[" * (depth - 2)}{"]" * (depth - 2)}}}]'

    assert answers(nested(64), ["1"]) == ["[" * 99]
    for depth in (65, 100_000):
        assert "limit of 64 levels" in refusal(nested(depth), ["1"])


@pytest.mark.parametrize("form", ["list", "jsonl", "wrapped keyed", "table ',' '\\n'", "parquet"])
def test_the_size_of_a_row(form):
    limits = Limits(row_bytes=2048)
    assert len(read(WRITERS[form](records(50, "x" * 1000)), limits=limits).answers) == 2
    assert "row is larger than the limit of 2 KB" in refusal(
        WRITERS[form](records(3, "x" * 3000)), limits=limits
    )


def test_distinct_answer_text_is_limited_only_where_a_model_runs():
    with_model = Exact(uses_model=True)
    long = "é" * 400_000
    assert answers({"1": long, "2": long, "unknown": long + "x"}, benchmark=with_model) == [long, long]
    distinct = json.dumps({"1": long, "2": long + "x"})
    assert "limit of 1 MB" in refusal(distinct, benchmark=with_model)
    assert len(answers(distinct)) == 2
