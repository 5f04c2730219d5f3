"""From a gold file to a track, as a browser without JavaScript goes."""

import html
import re
from datetime import timedelta

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.utils import timezone

from sciboard.account_deletion.deleting import delete_account
from sciboard.competitions.gold import current_gold
from sciboard.competitions.models import Competition, Track
from sciboard.config.storage import stored_names
from sciboard.jobs import sweeper
from sciboard.jobs.models import Job, Lane
from sciboard.jobs.queueing import INPUTS
from tests.support.builders import client_of, make_phase, make_user, work
from tests.support.panel import Panel

pytestmark = pytest.mark.django_db

GOLD = "Key,Tweet,Mood,note\na,<b>Is it</b> red?,开心,x\nb,Is it blue?,难过,y\n".encode()
NAMES = {"title": "Moods", "slug": "moods", "split": "test"}


class Tab:
    def __init__(self, client, url):
        self.client = client
        self.open(url)

    def open(self, url):
        return self._arrive(self.client.get(url, follow=True))

    def _arrive(self, response):
        assert response.status_code == 200
        self.url, self.text = response.wsgi_request.get_full_path(), response.text
        self.form = response.context.get("form")
        if Job.objects.in_line(Lane.GENERAL).exists():
            work(Lane.GENERAL)
            self.open(self.url)
        return self

    def follow(self, label):
        return self.open(html.unescape(re.search(rf'href="([^"]*)">{label}<', self.text)[1]))

    def send(self, **changes):
        shown = {field.name: field.value() for field in self.form or () if field.value()}
        hidden = dict(re.findall(r'name="(check)" value="([^"]*)"', self.text))
        return self._arrive(self.client.post(self.url, shown | hidden | changes, follow=True))

    def upload(self, content):
        return self.send(gold=SimpleUploadedFile("gold.txt", content))


@pytest.fixture
def user():
    user = make_user()
    user.can_create_competitions = True
    user.save()
    return user


@pytest.fixture
def tab(user):
    return Tab(client_of(user), "/new-competition/?guided=1&benchmark=custom")


def test_a_competition_from_gold_through_mistakes(tab):
    tab.upload(GOLD)
    assert "&lt;b&gt;Is it" in tab.text
    assert [tab.form[name].value() for name in ("id", "question")] == ["Key", "Tweet"]
    assert "teams are shown" in tab.send(answer="Tweet").text
    tab.send(answer="Mood", kind="number")
    assert list(dict(tab.form.fields["rank_by"].choices)) == [
        "mae",
        "rmse",
        "pearson",
        "spearman",
        "numeric_match",
    ]
    assert "Select a valid choice" in tab.send(rank_by="bleu").text
    assert "is not a number" in tab.send(rank_by="mae").text
    tab.follow("the fields or the kind").send(kind="text")
    assert tab.form["tokenizer"].value() == "unicode"
    assert "Say which labels" in tab.send(rank_by="positive_f1").text
    assert "In any script" in tab.send(rank_by="rouge", tokenizer="default").text
    assert "Create the draft anyway" in tab.text
    assert "gets a perfect score" in tab.follow("the metrics").send(tokenizer="unicode").text
    assert not Competition.objects.exists()

    assert "The split is stored" in tab.send(**NAMES).text
    track = Track.objects.get(competition__slug="moods")
    assert (track.benchmark.primary, track.benchmark.title) == ("rougeL.f1", "Moods")
    items = current_gold(track.splits.get()).items
    assert [(item.id, item.answers) for item in items] == [("a", ("开心",)), ("b", ("难过",))]


def test_a_track_from_lines(django_capture_on_commit_callbacks):
    phase = make_phase()
    panel, before = Panel.of(phase), set(stored_names(INPUTS))
    tab = Tab(panel.client, panel.url("organize_new_track") + "?guided=1&benchmark=custom")
    with django_capture_on_commit_callbacks(execute=True):
        assert "3 lines" in tab.upload(b"1\n0\n1\n").text
        tab.send().send(rank_by="positive_f1", positive=["1"])
        checked = tab.url
        assert "There already is a track" in tab.send(**NAMES | {"slug": phase.split.track.slug}).text
        tab.send(**NAMES)
    track = phase.competition.tracks.get(slug="moods")
    assert (track.benchmark.reads_lines, track.splits.get().gold.item_count) == (True, 3)
    assert set(stored_names(INPUTS)) == before
    assert "no longer here" in tab.open(checked).text


def test_a_first_line_that_looks_like_a_header_can_be_an_answer(tab):
    assert "2 rows" in tab.upload(b"text\nimage\ntable\n").text
    tab.follow("Read it as one answer on each line, with no header").send().send()
    assert "all 3 items" in tab.text


def test_only_the_check_that_was_seen_is_saved(tab):
    tab.upload(b"0.5\n1.5\n").send().send()
    Tab(tab.client, tab.url).follow("the metrics").send(rank_by="rmse")
    assert "changed elsewhere" in tab.send(**NAMES).text
    assert not Competition.objects.exists()
    tab.send()
    assert Track.objects.get().benchmark.primary == "rmse"


def test_an_upload_is_for_its_owner_and_its_competition(tab):
    query = tab.upload(GOLD).url.partition("?")[2]
    panel = Panel.of(make_phase())
    panel.user.can_create_competitions = True
    panel.user.save()
    for url in ("/new-competition/gold/", panel.url("organize_new_track_from_gold")):
        page = Tab(panel.client, f"{url}?{query}").text
        assert "no longer here" in page
        assert "gold.txt" not in page


@pytest.mark.parametrize("how", ["discarded", "abandoned", "account deleted"])
def test_an_unsaved_file_is_deleted(how, tab, user, django_capture_on_commit_callbacks):
    before = set(stored_names(INPUTS))
    with django_capture_on_commit_callbacks(execute=True):
        tab.upload(GOLD).send().send()
    assert len(set(stored_names(INPUTS)) - before) == 1
    assert "gold.txt" in Tab(tab.client, "/new-competition/gold/").text
    with django_capture_on_commit_callbacks(execute=True):
        if how == "discarded":
            tab.send(discard="")
        elif how == "abandoned":
            Job.objects.update(finished_at=timezone.now() - timedelta(days=8))
            sweeper.tidy()
        else:
            delete_account(user=user)
    assert (set(stored_names(INPUTS)), Job.objects.count()) == (before, 0)
