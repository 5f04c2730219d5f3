"""A board that reuses an earlier one must equal one that is built from nothing."""

import random
import re
from contextlib import suppress
from unittest.mock import Mock

import pytest
from django.contrib.auth.models import AnonymousUser
from django.utils import timezone

from leaderboard import responses, significance, standings, table, views
from leaderboard.cache import VersionedCache
from leaderboard.templatetags import board_parts
from sciboard.competitions import changes
from sciboard.competitions.gold_edits import Edit
from sciboard.competitions.models import Phase, RevisionStep
from sciboard.competitions.phases import update_phase
from sciboard.errors import Declined
from sciboard.organizing import moderation
from sciboard.submissions import corrections, runs
from sciboard.submissions.references import add_scored_reference
from sciboard.teams.names import rename_team
from tests.support.builders import (
    api_url,
    fresh,
    make_phase,
    make_team,
    member_of,
    prediction_bytes,
    send,
    upload_of,
    work,
)
from tests.support.verdicts import publish_pending

pytestmark = pytest.mark.django_db


def shown(client, phase):
    page = phase.get_absolute_url()
    urls = [
        page,
        *(api_url(phase, f"leaderboard?{query}") for query in ("", "slice=domain:odd", "fact.model=a")),
    ]
    return [re.sub(r"\s+", " ", client.get(url).text) for url in urls]


def shown_without_caches(client, phase):
    with pytest.MonkeyPatch.context() as patch:
        for module, name in [
            (standings, "_boards"),
            (standings, "_views"),
            (views, "_tables"),
            (responses, "_responses"),
        ]:
            patch.setattr(module, name, VersionedCache(100))
        for module, name in [
            (significance, "_ranges_and_groups"),
            (table, "_written"),
            (board_parts, "_rendered"),
        ]:
            patch.setattr(module, name, getattr(module, name).__wrapped__)
        patch.setattr(significance, "_cached_estimates", {})
        return shown(client, phase)


#: How often each is made, in a random order.
CHANGES = {"upload": 9, "withdraw": 3, "pick": 3, "describe": 5, "selection": 2, "disqualify": 1}
CHANGES |= {"activate": 1, "hide": 1, "rename": 1, "correct": 1, "reference": 1}


def change(kind, phase, teams, draw):
    phase, team = fresh(phase), fresh(draw.choice(teams))
    run, member, word = draw.choice(team.submissions.order_by("pk")), member_of(team), str(draw.random())
    with suppress(Declined):
        match kind:
            case "upload":
                send(phase, team, draw.randint(1, 10), wrong=draw.choice("BC"))
            case "withdraw":
                runs.withdraw(submission=run, actor=member)
            case "pick":
                runs.pick_primary(submission=run, actor=member)
            case "describe":
                facts = {"model": draw.choice("ab")}
                runs.describe(submission=run, name=word, description="", link="", facts=facts)
            case "selection":
                update_phase(phase=phase, actor=None, selection=draw.choice(Phase.Selection.values))
            case "disqualify":
                moderation.disqualify_team(team=team, reason="Copied", actor=None)
            case "activate":
                moderation.activate_team(team=phase.competition.teams.order_by("status").last(), actor=None)
            case "hide":
                moderation.hide_run(submission=run, reason="Leaked", actor=None)
            case "rename":
                rename_team(team=team, name=word, old_name=team.name, actor=member)
            case "correct":
                corrections.propose_edits(split=phase.split, edits={"q7": Edit(answers=("B",))}, actor=None)
                publish_pending(phase)
            case "reference":
                add_scored_reference(
                    phase=phase, name=word, kind="human", upload=upload_of(prediction_bytes(9))
                )
    work()


@pytest.mark.parametrize(("seed", "fields"), [(1, {"selection": "primary"}), (2, {"public_percent": 70})])
def test_after_random_changes_the_reused_board_equals_one_built_from_nothing(
    client, monkeypatch, seed, fields
):
    now = timezone.now()
    # With the clock stopped, ties between equal scores go to the last rule.
    monkeypatch.setattr(timezone, "now", lambda: now)
    phase, draw = make_phase(public_gold=True, **fields), random.Random(seed)
    teams = [make_team(phase, name) for name in "ABCD"]
    for team in teams:
        send(phase, team, draw.randint(1, 10))
    kinds = draw.sample(list(CHANGES), counts=CHANGES.values(), k=sum(CHANGES.values()))
    while kinds:
        for _ in range(min(len(kinds), draw.randint(1, 3))):
            change(kinds.pop(), phase, teams, draw)
        assert shown(client, phase) == shown_without_caches(client, phase)


@pytest.fixture
def rebuilds(monkeypatch):
    monkeypatch.setattr(standings, "read_rows", spy := Mock(wraps=standings.read_rows))
    return spy


def names(phase):
    return [row.name for row in standings.board_shown_to(AnonymousUser(), phase).rows]


def scored(phase, name, right):
    send(phase, make_team(phase, name), right)
    work()
    return Phase.objects.select_related("competition", "split").get(pk=phase.pk)


def test_neither_a_new_result_nor_a_request_that_was_overtaken_rebuilds_the_board(rebuilds):
    earlier = scored(make_phase(), "Alpha", 5)
    assert names(earlier) == ["Alpha"]
    later = scored(earlier, "Beta", 6)
    assert [names(later), names(earlier), names(later)] == [["Beta", "Alpha"]] * 3
    assert rebuilds.call_count == 1


def test_old_steps_are_deleted_and_a_process_that_missed_them_rebuilds(monkeypatch, rebuilds):
    monkeypatch.setattr(changes, "_STORED_STEPS", 1)
    assert names(phase := scored(make_phase(), "Alpha", 5)) == ["Alpha"]
    assert names(scored(scored(phase, "Beta", 6), "Gamma", 7)) == ["Gamma", "Beta", "Alpha"]
    assert (RevisionStep.objects.count(), rebuilds.call_count) == (1, 2)


def test_a_board_of_outdated_settings_is_not_served_or_reused_under_the_new_revision():
    outdated = scored(make_phase(), "Alpha", 9)
    send(outdated, outdated.competition.teams.get(), 1)
    scored(outdated, "Beta", 5)
    update_phase(phase=fresh(outdated), actor=None, selection="latest")
    outdated.competition.refresh_from_db(fields=["revision"])
    assert [names(outdated), names(fresh(outdated))] == [["Alpha", "Beta"], ["Beta", "Alpha"]]
