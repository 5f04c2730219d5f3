import re
import zipfile
from datetime import timedelta

import pytest
from django.urls import reverse
from django.utils import timezone

from leaderboard.exports.archive import write_archive
from leaderboard.frozen.results import freeze, obstacles_to_freezing
from leaderboard.frozen.snapshots import from_stored
from sciboard.competitions.gold_edits import Edit
from sciboard.competitions.models import Competition, Phase
from sciboard.errors import Declined
from sciboard.submissions import intake
from sciboard.submissions.corrections import propose_edits
from sciboard.submissions.models import Arrival
from sciboard.submissions.references import add_scored_reference, remove_row
from sciboard.teams.models import Team
from scoring import Column
from tests.support.builders import (
    client_of,
    fresh,
    gold_bytes,
    make_organizer,
    make_phase,
    make_team,
    member_of,
    prediction_bytes,
    send,
    upload_of,
    work,
)
from tests.support.pages import words_of
from tests.support.panel import Panel

pytestmark = pytest.mark.django_db


def ago(**span):
    return timezone.now() - timedelta(**span)


def change(phase, **fields):
    Phase.objects.filter(pk=phase.pk).update(**fields)
    return fresh(phase)


def closed_phase(items=10, **fields):
    phase = make_phase(gold=gold_bytes(items), **fields)
    send(phase, make_team(phase, "Alpha"), 7, items=items)
    send(phase, make_team(phase, "<b>Beta</b>"), 9, items=items)
    work()
    return change(phase, closes_at=ago(hours=1))


def table_of(page):
    return re.search(r"<table.*</table>", page.text, re.DOTALL)[0]


def test_a_result_outlives_renames_deleted_accounts_and_a_new_grader(client, monkeypatch):
    phase = closed_phase()
    url = freeze(phase=phase, actor=None).get_absolute_url()
    frozen = table_of(client.get(url))
    assert re.findall(r">(\d\d\.\d)<", frozen) == ["90.0", "70.0"]
    assert "&lt;b&gt;Beta" in frozen
    assert url in client.get(phase.get_absolute_url()).text

    alpha = Team.objects.get(name="Alpha")
    member_of(alpha).delete()
    Team.objects.filter(pk=alpha.pk).update(name="Renamed", status="disqualified")
    Competition.objects.update(slug="moved")
    monkeypatch.setattr(type(phase.benchmark), "as_percent", False)
    monkeypatch.setattr(type(phase.benchmark), "columns", ())
    assert table_of(client.get(url)) == frozen


def test_a_snapshot_keeps_its_ids_and_tolerates_other_fields():
    phase = closed_phase()
    stored = fresh(freeze(phase=phase, actor=None)).snapshot
    stored["rows"][1]["from_a_later_release"] = [0.6, 0.8]
    del stored["rows"][1]["method"]
    row, run = from_stored(stored).rows[1], phase.submissions.get(team__name="Alpha")
    assert (row.submission_id, row.evaluation_id, row.method) == (run.pk, run.evaluations.get().pk, "")


def test_a_phase_that_takes_uploads_does_not_freeze():
    phase = closed_phase()
    for closes_at, words in [
        (None, "no closing time"),
        (ago(hours=-1), "until"),
        (ago(seconds=0), "only just"),
    ]:
        with pytest.raises(Declined, match=words):
            freeze(phase=change(phase, closes_at=closes_at), actor=None)
    phase.grants.create(team=Team.objects.first(), closes_at=ago(hours=-1))
    with pytest.raises(Declined, match="later deadline"):
        freeze(phase=change(phase, closes_at=ago(hours=1)), actor=None)


def test_freezing_waits_for_an_upload_that_came_in_time(monkeypatch):
    phase, seen, check_file = closed_phase(), [], intake.check_file

    def slow_check(*arguments, **options):
        seen.extend(obstacles_to_freezing(phase))
        return check_file(*arguments, **options)

    monkeypatch.setattr(intake, "check_file", slow_check)
    send(phase, make_team(phase, "Last"), 10, received_at=ago(hours=2))
    assert seen == ["An upload is still being checked."]
    with pytest.raises(Declined, match="1 run is still being scored"):
        freeze(phase=phase, actor=None)
    work()
    Arrival.objects.create(phase=phase, at=ago(hours=1))
    assert freeze(phase=phase, actor=None).snapshot["rows"][0]["name"] == "Last"


def test_freezing_waits_for_rescoring(monkeypatch):
    phase = closed_phase()
    propose_edits(split=phase.split, edits={"q0": Edit(drop=True)}, actor=None)
    with pytest.raises(Declined, match="correction of the gold is pending"):
        freeze(phase=phase, actor=None)
    monkeypatch.setattr(type(phase.benchmark), "version", 99)
    with pytest.raises(Declined, match="new version of the grader"):
        freeze(phase=phase, actor=None)


def test_each_failed_run_is_retried_or_left_out(monkeypatch):
    phase = closed_phase()
    retried, left = (send(phase, make_team(phase, name), 3, received_at=ago(hours=2)) for name in "CD")
    with monkeypatch.context() as patch:
        patch.setattr(type(phase.benchmark), "grade", lambda *_: 1 / 0)
        work()
    organizer, url = client_of(make_organizer(phase)), reverse("organize_results", args=["task", "test"])
    assert organizer.get(url).text.count("ZeroDivisionError") == 2
    assert "Retry each of them, or tick it" in organizer.post(url, {"without": left.pk}).text
    organizer.post(url, {"retry": retried.evaluations.get().pk})
    assert phase.competition.audit_log.first().action.startswith("Retried")
    work()
    assert "1 run that could not be scored" in organizer.post(url, {"without": left.pk}, follow=True).text
    assert [row["name"] for row in phase.results.get().snapshot["rows"]] == ["<b>Beta</b>", "Alpha", "C"]


def test_a_disqualification_makes_the_next_result_with_a_reason(client):
    phase = closed_phase()
    first = freeze(phase=phase, actor=None)
    with pytest.raises(Declined, match="nothing new"):
        freeze(phase=phase, reason="Again", actor=None)
    Team.objects.exclude(name="Alpha").update(status="disqualified")
    organizer = client_of(make_organizer(phase))
    assert "differs from Result 1" in organizer.get(phase.get_absolute_url()).text
    assert "differs" not in client.get(phase.get_absolute_url()).text
    assert "leaves the board" in organizer.get(reverse("organize_results", args=["task", "test"])).text
    with pytest.raises(Declined, match="Say why"):
        freeze(phase=phase, actor=None)
    second = freeze(phase=phase, reason="Beta broke the rules.", actor=None)
    old = client.get(first.get_absolute_url())
    assert f'newer result: <a href="{second.get_absolute_url()}">Result 2</a>. Beta broke' in old.text
    assert "Beta" in table_of(old)
    assert "Beta" not in table_of(client.get(second.get_absolute_url()))


@pytest.mark.parametrize("feedback", ["own", "blind"])
def test_the_result_of_a_hidden_board_waits_for_the_reveal(client, feedback):
    phase = closed_phase(feedback=feedback)
    url = freeze(phase=phase, actor=None).get_absolute_url()
    viewers = [client, client_of(member_of(Team.objects.first())), client_of(make_organizer(phase))]
    assert [viewer.get(url).status_code for viewer in viewers] == [404, 404, 200]
    change(phase, reveal_at=ago(seconds=1))
    assert client.get(url).status_code == 200
    Competition.objects.update(visibility="draft")
    assert client.get(url).status_code == 404


def test_a_private_part_freezes_and_shows_only_once_revealed():
    phase = closed_phase(40, public_percent=25)
    with pytest.raises(Declined, match="Reveal the phase first"):
        freeze(phase=phase, actor=None)
    result = freeze(phase=change(phase, reveal_at=ago(seconds=1)), actor=None)
    assert (result.snapshot["part"], result.snapshot["items"]) == ("private", 30)
    change(phase, reveal_at=None)
    assert client_of(make_organizer(phase)).get(result.get_absolute_url()).status_code == 404


def test_a_result_shows_no_category_that_the_policy_hides(client, monkeypatch):
    columns = (
        Column("accuracy", "All", "accuracy"),
        Column("odd", "Odd ones", "accuracy", within=("domain", "odd")),
    )
    monkeypatch.setattr("scoring.benchmarks.verisciqa.VeriSciQA.columns", columns)
    phase = closed_phase(60)
    url = freeze(phase=phase, actor=None).get_absolute_url()
    assert "Odd ones" in client.get(url).text
    change(phase, shown_breakdowns=[])
    assert "Odd ones" not in client.get(url).text


def frozen_with_a_row():
    """A sample of four items, of which three are right."""
    phase, upload = closed_phase(), upload_of(prediction_bytes(3, 4))
    row = add_scored_reference(phase=phase, name="People", kind="human", upload=upload, is_sample=True)
    work()
    return row, freeze(phase=phase, actor=None)


def test_a_removed_row_keeps_its_page_and_its_files_in_a_result(
    client, tmp_path, django_capture_on_commit_callbacks
):
    row, result = frozen_with_a_row()
    phase, link = row.phase, f"{reverse('run', args=[row.submission_id])}?result=1"
    with django_capture_on_commit_callbacks(execute=True):
        page = Panel.of(phase).post("organize_remove_row", row.pk)

    assert "People" not in page + table_of(client.get(phase.get_absolute_url()))
    assert link in client.get(result.get_absolute_url()).text
    assert re.search(r"People human .* 75\.0", words_of(client.get(link)))
    write_archive(competition=fresh(phase.competition), target=tmp_path / "archive.zip")
    with zipfile.ZipFile(tmp_path / "archive.zip") as archive:
        [ids] = (name for name in archive.namelist() if "people-sample" in name)
        assert archive.read(ids) == b"q0\nq1\nq2\nq3\n"

    later = add_scored_reference(
        phase=phase, name="People", kind="human", upload=upload_of(prediction_bytes(1))
    )
    remove_row(row=later, actor=None)
    assert list(phase.submissions.filter(team=None)) == [row.submission]


def test_a_result_has_no_link_to_a_run_that_is_gone(client):
    row, result = frozen_with_a_row()
    row.submission.delete()
    table = table_of(client.get(result.get_absolute_url()))
    assert ("People" in table, table.count("?result=1")) == (True, 2)


def test_a_result_keeps_the_rounding_that_it_was_frozen_with(client):
    phase = make_phase(gold=gold_bytes(16))
    send(phase, make_team(phase, "Alpha"), 13, items=16)
    work()
    result = freeze(phase=change(phase, closes_at=ago(hours=1)), actor=None)
    assert ">81.3<" in client.get(result.get_absolute_url()).text
    del result.snapshot["numbers"]["rounds_half_up"]
    result.save()
    assert ">81.2<" in client.get(result.get_absolute_url()).text
