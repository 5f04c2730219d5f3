import pytest

from tests.support.builders import api_url, client_of, make_phase, make_team, member_of, send

pytestmark = pytest.mark.django_db


def test_a_list_gives_each_run_its_place_in_line():
    phase = make_phase()
    ours, theirs = make_team(phase, "Ours"), make_team(phase, "Theirs")
    for team, right in [(ours, 1), (ours, 2), (theirs, 3)]:
        send(phase, team, right)
    client = client_of(member_of(ours))
    rows = client.get(api_url(phase, "submissions")).json()["rows"]
    # A team's second run stands behind another team's first.
    assert [row["progress"]["place"] for row in rows] == [3, 1]
    assert rows == [client.get(f"/api/v1/submissions/{row['id']}").json() for row in rows]
