import io
import json
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from datetime import datetime, timedelta

import pytest
from django.db import connection, transaction
from django.utils import timezone

from sciboard.competitions.changes import refresh_boards
from sciboard.competitions.creation import add_phase, add_split, read_split
from sciboard.competitions.phases import close_phase, reveal_phase, update_phase
from sciboard.competitions.splits import update_split
from sciboard.errors import Declined
from sciboard.organizing.moderation import set_grant, upload_for_team
from sciboard.submissions.scheduling import locked
from tests.support.builders import fresh, gold_bytes, make_phase, make_team, prediction_bytes, send, upload_of

pytestmark = pytest.mark.django_db
START = timezone.now()


def day(number):
    return START + timedelta(days=number)


def add(split, slug="other", **fields):
    return add_phase(split=split, slug=slug, actor=None, **fields)


def change(phase, **fields):
    update_phase(phase=phase, actor=None, **fields)


def second_split(phase, edit=lambda record: record, **fields):
    records = [edit(json.loads(line)) for line in gold_bytes().splitlines()]
    gold = read_split(phase.benchmark, io.BytesIO(json.dumps(records).encode()))
    return add_split(track=phase.split.track, name="second", gold=gold, actor=None, **fields)


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"time_zone": "Mars/Olympus"}, "no time zone"),
        ({"opens_at": day(2), "closes_at": day(1)}, "open before it closes"),
        ({"opens_at": START.replace(tzinfo=None)}, "with its zone"),
        ({"closes_at": datetime.fromisoformat("2030-01-01T00:00+23:59")}, "with its zone"),
        ({"closes_at": "soon"}, "with its zone"),
        ({"daily_quota": -1}, "daily_quota"),
        ({"total_quota": [3]}, "total_quota"),
        ({"feedback": "loud"}, "feedback"),
        ({"selection": None}, "selection"),
        ({"public_percent": 100}, "public_percent"),
        ({"public_percent": 0}, "public_percent"),
        ({"ranking_metric": "bleu"}, "no metric 'bleu'"),
        ({"shown_breakdowns": ["colour"]}, "breakdowns"),
        ({"title": " "}, "title"),
        ({"colour": "red"}, "no setting 'colour'"),
    ],
)
def test_a_bad_setting_is_named_and_adds_nothing(fields, cause):
    phase = make_phase()
    with pytest.raises(Declined, match=cause):
        add(phase.split, **fields)
    assert phase.competition.phases.count() == 1


BLIND = {"feedback": "blind", "closes_at": day(5), "reveal_at": day(6)}
OWN = {**BLIND, "feedback": "own"}
PART = {**BLIND, "feedback": "public", "public_percent": 30}


@pytest.mark.parametrize(
    ("first", "second"),
    [
        (BLIND, {}),
        (BLIND, OWN),
        (BLIND, PART),
        (OWN, {}),
        (PART, {}),
        (PART, OWN),
        (PART, {**PART, "public_percent": 50}),
        (BLIND, {**BLIND, "reveal_at": day(5)}),
        (BLIND, {**BLIND, "reveal_at": None}),
        (BLIND, {"opens_at": day(5)}),
        ({"feedback": "blind"}, {"opens_at": day(99)}),
        ({"closes_at": day(-1)}, {**BLIND, "opens_at": day(1)}),
    ],
)
def test_a_phase_may_not_show_what_another_hides(first, second):
    phase = make_phase(**first)
    with pytest.raises(Declined, match="would expose"):
        add(phase.split, **second)


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ({}, {}),
        (BLIND, BLIND),
        (OWN, OWN),
        (PART, PART),
        (BLIND, {**BLIND, "public_percent": 40}),
        (BLIND, {"opens_at": day(6)}),
        (PART, {"opens_at": day(6), "feedback": "own"}),
        ({"feedback": "blind", "closes_at": day(-2), "reveal_at": day(-1)}, {}),
    ],
)
def test_phases_that_expose_nothing_may_share_a_split(first, second):
    phase = make_phase(**first)
    assert add(phase.split, **second).pk


def test_items_are_recognized_in_another_split_under_other_ids():
    phase = make_phase(**BLIND)
    copy = second_split(phase, lambda record: record | {"id": f"copy-{record['id']}"})
    with pytest.raises(Declined, match=r"second and test share \(10"):
        add(copy)
    with pytest.raises(Declined, match="cannot be public"):
        update_split(split=copy, gold_is_public=True, actor=None)


def test_other_items_with_the_same_ids_are_not_shared():
    phase = make_phase(**BLIND)
    other = second_split(phase, lambda r: r | {"question": f"New {r['question']}"}, gold_is_public=True)
    assert add(other).state == "open"


def test_neither_the_reveal_nor_a_later_phase_may_move_past_the_other():
    phase = make_phase(**BLIND)
    later = add(phase.split, opens_at=day(6))
    with pytest.raises(Declined, match="would expose"):
        change(phase, reveal_at=day(7))
    with pytest.raises(Declined, match="would expose"):
        change(later, opens_at=day(4))
    assert (fresh(phase).reveal_at, fresh(later).opens_at) == (day(6), day(6))


def test_moving_an_opening_takes_back_no_scores():
    phase = make_phase()
    send(phase, make_team(phase, "A"), 5)
    change(phase, opens_at=day(6))
    with pytest.raises(Declined, match="would expose"):
        add(phase.split, **BLIND)


def test_an_organizers_upload_does_not_open_a_later_phase_early():
    phase = make_phase(**BLIND)
    later, team = add(phase.split, opens_at=day(6)), make_team(phase, "A")
    with pytest.raises(Declined, match="would expose"):
        upload_for_team(team=team, phase=later, upload=upload_of(prediction_bytes(5)))
    assert not team.submissions.exists()


def test_a_reveal_waits_for_every_deadline():
    phase = make_phase(feedback="blind")
    team = make_team(phase, "A")
    with pytest.raises(Declined, match="Close the phase first"):
        reveal_phase(phase=phase, actor=None)
    close_phase(phase=phase, actor=None)
    set_grant(team=team, phase=phase, extra_submissions=0, closes_at=day(1), actor=None)
    with pytest.raises(Declined, match="team's later deadline"):
        reveal_phase(phase=phase, actor=None)
    set_grant(team=team, phase=phase, extra_submissions=0, closes_at=None, actor=None)
    reveal_phase(phase=phase, actor=None)
    assert fresh(phase).is_revealed
    with pytest.raises(Declined, match="can still upload"):
        change(phase, closes_at=day(1))
    with pytest.raises(Declined, match="can still upload"):
        set_grant(team=team, phase=phase, extra_submissions=0, closes_at=day(1), actor=None)


def test_phases_that_hide_the_same_items_are_revealed_together():
    phase = make_phase(feedback="blind", closes_at=day(-1))
    twin = add(phase.split, feedback="blind", closes_at=day(-1))
    with pytest.raises(Declined, match="at the same time"):
        reveal_phase(phase=phase, actor=None)
    reveal_phase(phase=phase, actor=None, together=True)
    assert fresh(twin).is_revealed


def test_gold_is_released_only_after_the_close_and_the_reveal():
    phase = make_phase()
    with pytest.raises(Declined, match="can still take uploads"):
        update_split(split=phase.split, gold_is_public=True, actor=None)
    change(phase, feedback="blind", closes_at=day(-1))
    with pytest.raises(Declined, match="Reveal it first"):
        update_split(split=phase.split, gold_is_public=True, actor=None)
    reveal_phase(phase=fresh(phase), actor=None)
    update_split(split=phase.split, gold_is_public=True, actor=None)
    with pytest.raises(Declined, match="gold of test is public"):
        add(fresh(phase.split), feedback="own", opens_at=day(1))
    assert add(fresh(phase.split)).state == "open"


def test_the_public_part_is_fixed_by_the_first_submission():
    phase = make_phase()
    change(phase, public_percent=30)
    send(phase, make_team(phase, "A"), 5)
    with pytest.raises(Declined, match="cannot change"):
        change(phase, public_percent=None)
    assert fresh(phase).public_percent == 30


@pytest.mark.django_db(transaction=True)
def test_changing_a_split_waits_for_a_correction_without_a_deadlock():
    split = make_phase().split

    def give_inputs():
        with closing(connection):
            update_split(split=fresh(split), gives_optional_inputs=True, actor=None)

    with ThreadPoolExecutor() as pool, transaction.atomic():
        locked(split)
        waiting = pool.submit(give_inputs)
        time.sleep(0.3)
        refresh_boards(split.track.competition_id)
    waiting.result()
    assert fresh(split).gives_optional_inputs
