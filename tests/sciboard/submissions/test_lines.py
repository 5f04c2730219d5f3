import io

import pytest

from sciboard.competitions.creation import create_open_competition, read_split
from sciboard.competitions.inputs import input_records
from scoring import get_benchmark
from tests.support.builders import api_url, board_rows, client_of, make_team, member_of, work

pytestmark = pytest.mark.django_db


def test_hidden_items_are_given_out_in_the_order_of_the_lines():
    options, lines = {"lines": "true", "kind": "number"}, [f"{at * 7 % 12}\n" for at in range(12)]
    gold = read_split(get_benchmark("custom", options), io.BytesIO("".join(lines).encode()))
    [phase] = create_open_competition(
        slug="task", title="A task", benchmark_name="custom", golds={"test": gold}, options=options
    )
    assert input_records(phase.split) == [{"id": str(at)} for at in range(12)]
    client = client_of(member_of(make_team(phase, "Alpha")))

    def post(lines):
        return client.post(api_url(phase, "submissions"), {"file": io.BytesIO("".join(lines).encode())})

    assert "11 lines, but the split has 12 items" in post(lines[1:]).text
    assert post(["6\n", *lines[1:]]).status_code == 202
    work()
    assert board_rows(phase)[0]["metrics"] == {"mae": 0.5}
