import io
import re
import zipfile
from datetime import UTC, datetime

import pytest
from django.core.files.storage import default_storage
from django.test import Client
from PIL import Image

from sciboard.competitions.models import Competition, Split
from tests.support.builders import (
    client_of,
    fresh,
    gold_bytes,
    make_phase,
    make_team,
    make_user,
    member_of,
    send,
)
from tests.support.panel import Panel

pytestmark = pytest.mark.django_db

GOLD = b"key,text,label,image\na,Is it red?,yes,a.png\nb,Is it blue?,no,b.png\n"
MAPPING = {"mapped_id": "key", "mapped_answer": "label", "mapped_question": "text"}
PHASE = {
    "title": "Test",
    "slug": "test",
    "time_zone": "UTC",
    "feedback": "public",
    "selection": "best",
    "ranking_metric": "accuracy",
}


def zip_of(name):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive, archive.open(name, "w") as member:
        Image.new("RGB", (4, 4)).save(member, "PNG")
    return packed.getvalue()


def test_from_nothing_to_a_published_competition():
    user = make_user()
    panel = Panel("colours", user)
    assert panel.client.get("/new-competition/").status_code == 403
    user.can_create_competitions = True
    user.save()
    assert "Your own benchmark" in panel.client.get("/new-competition/").text
    values = {"title": "Colours", "slug": "colours", "option_metrics": ["exact_match", "macro_f1"]}
    refused = panel.client.post("/new-competition/?benchmark=custom", values | {"option_tolerance": "x"})
    assert (refused.status_code, Competition.objects.count()) == (200, 0)
    panel.client.post("/new-competition/?benchmark=custom", values)
    track = Competition.objects.get().tracks.get()
    assert track.benchmark_options == {"metrics": "exact_match,macro_f1"}

    assert "map that name" in panel.post("organize_new_split", track.pk, name="test", gold=GOLD)
    preview = panel.post(
        "organize_new_split", track.pk, name="test", gold=GOLD, images=zip_of("a.png"), **MAPPING
    )
    assert "Is it blue?" in preview
    assert "missing: b.png" in preview
    split = track.splits.get()
    assert "are missing" not in panel.post("organize_split", split.pk, images=zip_of("more/b.png"))

    assert "Add a phase before" in panel.post("organize_settings", visibility="listed", registration="open")
    panel.post("organize_new_phase", split.pk, **PHASE | {"ranking_metric": "macro_f1"})
    assert Client().get("/competitions/colours/").status_code == 404
    panel.post("organize_settings", visibility="listed", registration="open")
    assert "Colours" in Client().get("/").text


def test_a_second_track_takes_its_own_benchmark():
    phase = make_phase()
    panel = Panel.of(phase)
    assert "Settings of the benchmark" in panel.get("organize_new_track", benchmark="custom")
    panel.client.post(panel.url("organize_new_track") + "?benchmark=mathvista", {"slug": "maths"})
    assert phase.competition.tracks.get(slug="maths").benchmark_name == "mathvista"


@pytest.mark.parametrize("further", [["exact_match"], ["exact_match", "macro_f1"]])
def test_the_form_of_a_benchmark_asks_which_metric_ranks(further):
    phase = make_phase()
    panel = Panel.of(phase)
    assert '<label for="id_first_metrics">Rank by<' in panel.get("organize_new_track", benchmark="custom")
    chosen = {"slug": "own", "first_metrics": "macro_f1", "option_metrics": further}
    panel.client.post(panel.url("organize_new_track") + "?benchmark=custom", chosen)
    benchmark = phase.competition.tracks.get(slug="own").benchmark
    assert (benchmark.primary, [one.name for one in benchmark.metrics]) == (
        "macro_f1",
        ["macro_f1", "exact_match"],
    )


def test_a_broken_zip_does_not_lose_the_gold():
    phase = make_phase()
    page = Panel.of(phase).post(
        "organize_new_split", phase.split.track_id, name="dev", gold=gold_bytes(), images=b"no"
    )
    assert "The gold is stored, but not the images" in page
    assert Split.objects.get(name="dev").gold.item_count == 10


def test_times_are_typed_and_shown_in_the_phases_zone():
    phase = make_phase()
    panel = Panel.of(phase)
    panel.post(
        "organize_phase", "test", **PHASE | {"time_zone": "Etc/GMT+12", "closes_at": "2027-05-16T23:59:59"}
    )
    assert fresh(phase).closes_at == datetime(2027, 5, 17, 11, 59, 59, tzinfo=UTC)
    assert "16 May 2027, 23:59 Anywhere on Earth" in panel.get("organize_phases")
    assert 'value="2027-05-16T23:59:59"' in panel.get("organize_phase", "test")
    skipped = PHASE | {"time_zone": "Europe/Berlin", "closes_at": "2027-03-28T02:30"}
    assert "may not exist" in panel.post("organize_phase", "test", **skipped)
    assert "between 1970" in panel.post("organize_phase", "test", **PHASE | {"closes_at": "0027-03-28T02:30"})


def test_mistakes_can_be_removed_while_nothing_depends_on_them(django_capture_on_commit_callbacks):
    phase = make_phase()
    panel, split = Panel.of(phase), phase.split
    stored = split.gold.items_file
    assert "Remove that first" in panel.post("organize_remove_split", split.pk)
    panel.post("organize_remove_phase", "test")
    with django_capture_on_commit_callbacks(execute=True):
        panel.post("organize_remove_split", split.pk)
    panel.post("organize_remove_track", split.track_id)
    assert not phase.competition.tracks.exists()
    assert not default_storage.exists(stored)


def test_only_an_unused_draft_can_be_removed():
    unused, used = make_phase("unused"), make_phase("used")
    send(used, make_team(used, "A"), 1)
    assert "Only a draft" in Panel.of(unused).post("organize_remove_draft")
    Competition.objects.update(visibility="draft")
    assert "must stay" in Panel.of(used).post("organize_remove_draft")
    assert "must stay" in Panel.of(used).post("organize_remove_phase", "test")
    Panel.of(unused).post("organize_remove_draft")
    assert [one.slug for one in Competition.objects.all()] == ["used"]


def test_pages_terms_and_announcements_are_public_and_stay_text():
    phase = make_phase()
    panel = Panel.of(phase)
    for _ in range(2):
        panel.post("organize_new_page", title="Rules", body="**Fair** <script>x</script>", position=1)
    panel.post("organize_new_announcement", title="Data is out", body="Go")
    panel.post("organize_description", title="A task", terms="Be *kind*")
    page = Client().get("/competitions/task/pages/rules-2/").text
    assert "<strong>Fair</strong> &lt;script&gt;" in page
    assert panel.url("organize") not in page
    assert panel.url("organize") in panel.get("terms")
    assert "<em>kind</em>" in Client().get(panel.url("terms")).text
    assert "Data is out" in Client().get(panel.url("announcements")).text
    panel.post("organize_remove_page", phase.competition.pages.last().pk)
    assert Client().get("/competitions/task/pages/rules-2/").status_code == 404


def test_an_allow_list_needs_sound_entries():
    phase = make_phase()
    panel, chosen = Panel.of(phase), {"visibility": "listed", "registration": "allow_list"}
    assert "no mail server" in panel.get("organize_settings")
    assert "nobody could register" in panel.post("organize_settings", **chosen)
    assert "neither an address" in panel.post("organize_settings", allow_list="a.org, nowhere", **chosen)
    panel.post("organize_settings", allow_list="example.org\r\nsample@example.com", **chosen)
    assert fresh(phase.competition).registration == "allow_list"


def test_co_organizers_come_and_go_but_one_stays():
    panel, colleague = Panel.of(make_phase()), make_user()
    assert "needs an organizer" in panel.post("organize_remove_organizer", panel.user.pk)
    assert "sign up" in panel.post("organize_add_organizer", email="nobody@example.org")
    panel.post("organize_add_organizer", email=colleague.email.upper())
    panel.post("organize_remove_organizer", panel.user.pk)
    statuses = [client_of(one).get(panel.url("organize")).status_code for one in (panel.user, colleague)]
    assert statuses == [404, 200]


def test_an_old_tab_does_not_reopen_a_closed_phase():
    phase = make_phase()
    panel = Panel.of(phase)
    [shown] = re.findall(r'name="shown" value="(\w+)"', panel.get("organize_phase", "test"))
    panel.post("organize_close_phase", "test")
    assert "changed elsewhere" in panel.post("organize_phase", "test", **PHASE, shown=shown)
    assert fresh(phase).state == "closed"


def test_a_member_of_a_team_is_not_shown_hidden_gold_as_an_organizer():
    phase = make_phase()
    member = member_of(make_team(phase, "Alpha"))
    assert "would see the hidden gold" in Panel.of(phase).post("organize_add_organizer", email=member.email)
    assert not member.organized.exists()
