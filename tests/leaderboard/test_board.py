import re

import pytest

from sciboard.competitions.creation import create_open_competition
from sciboard.competitions.gold import current_gold
from sciboard.competitions.parts import positions_in
from sciboard.competitions.phases import close_phase, reveal_phase
from sciboard.errors import NotAllowed
from sciboard.submissions.models import Submission
from sciboard.submissions.references import add_published_rows, add_scored_reference
from tests.support.builders import (
    board_rows,
    client_of,
    gold_bytes,
    make_organizer,
    make_phase,
    make_team,
    member_of,
    prediction_bytes,
    ranks,
    send,
    upload_of,
    work,
)

pytestmark = pytest.mark.django_db


def reveal(phase):
    close_phase(phase=phase, actor=None)
    reveal_phase(phase=phase, actor=None)


def test_teams_rank_beside_unranked_references_and_the_board_follows_each_result():
    phase = make_phase()
    add_scored_reference(phase=phase, name="People", kind="human", upload=upload_of(prediction_bytes(8)))
    for name, right in [("Alpha", 5), ("Beta", 9), ("Gamma", 5)]:
        send(phase, make_team(phase, name), right)
    assert ranks(phase) == []
    work()
    assert ranks(phase) == [("Beta", 1), ("People", None), ("Alpha", 2), ("Gamma", 2)]


@pytest.mark.parametrize(("selection", "counted"), [("best", 0.9), ("latest", 0.5), ("primary", 0.3)])
def test_the_selection_rule_decides_which_run_counts(selection, counted):
    phase = make_phase(selection=selection)
    team = make_team(phase, "Alpha")
    picked, *_ = [send(phase, team, right) for right in (3, 9, 5)]
    Submission.objects.filter(pk=picked.pk).update(is_primary=True)
    work()
    rows = board_rows(phase)
    assert [row["metrics"]["accuracy"] for row in rows if row["rank"]] == [counted]
    assert sum(row["contrastive"] for row in rows) == (2 if selection == "primary" else 0)


@pytest.mark.parametrize(("feedback", "own_metrics"), [("own", {"accuracy": 0.7}), ("blind", None)])
def test_a_hidden_board_opens_at_the_reveal(feedback, own_metrics):
    phase = make_phase(feedback=feedback)
    team = make_team(phase, "Alpha")
    submission = send(phase, team, 7)
    work()
    member = client_of(member_of(team))
    assert ranks(phase, client_of(make_organizer(phase))) == [("Alpha", 1)]
    assert ranks(phase) == ranks(phase, member) == []
    assert member.get(f"/api/v1/submissions/{submission.pk}").json()["metrics"] == own_metrics
    reveal(phase)
    assert ranks(phase) == [("Alpha", 1)]


def test_the_public_part_ranks_until_the_reveal_and_the_private_part_after_it():
    phase = make_phase(gold=gold_bytes(40), public_percent=25)
    public = positions_in("public", phase, current_gold(phase.split))
    assert len(public) == 10
    send(phase, make_team(phase, "Alpha"), 21, items=40)
    work()
    right_in_public = sum(position < 21 for position in public)
    assert board_rows(phase)[0]["metrics"]["accuracy"] == right_in_public / 10
    reveal(phase)
    assert board_rows(phase)[0]["metrics"]["accuracy"] == (21 - right_in_public) / 30


def test_a_name_stays_text(client):
    phase = make_phase()
    send(phase, make_team(phase, "<b>R&D</b>"), 5)
    work()
    assert "&lt;b&gt;R&amp;D&lt;/b&gt;" in client.get(phase.get_absolute_url()).text


def test_the_archived_scivqa_board_is_table_1_of_the_paper(client):
    [phase] = create_open_competition(
        slug="past", title="Past", benchmark_name="scivqa", golds={"test": None}
    )
    add_published_rows(phase=phase, actor=None)
    assert ranks(phase)[:4] == [("Human", None), ("ExpertNeurons", 1), ("THAii_LAB", 2), ("Coling_UniA", 3)]
    page = client.get(phase.get_absolute_url()).text
    winner = [
        "0.8647",
        "0.8049",
        "0.8086",
        "0.8109",
        "0.8043",
        "0.8080",
        "0.8103",
        "0.9849",
        "0.9850",
        "0.9849",
    ]
    assert re.findall(r"<b>(0\.\d+)</b>", page) == winner
    assert "Borisova et al. 2025" in page
    with pytest.raises(NotAllowed, match="takes no uploads"):
        send(phase, make_team(phase, "Late"), 5)


def test_published_teams_never_join_a_live_board():
    phase = make_phase(benchmark="scivqa", gold=b"instance_id,answer\na,Yes\nb,No\n")
    add_published_rows(phase=phase, actor=None)
    assert [row["kind"] for row in board_rows(phase)] == ["human", "baseline"]
