"""Gold, images and bundles that a job reads, when things go wrong on the way."""

import io
import json
import zipfile
from datetime import timedelta

import pytest
from django.utils import timezone
from PIL import Image

from sciboard.bundles import importing
from sciboard.bundles.exporting import bundle_members
from sciboard.bundles.jobs import queue_import
from sciboard.competitions import loading
from sciboard.competitions.models import Competition
from sciboard.jobs import leases, queueing
from sciboard.jobs.models import Job
from sciboard.jobs.runner import Stopped
from sciboard.web.downloads import zip_chunks
from tests.support.builders import fresh, make_phase, work
from tests.support.panel import Panel

pytestmark = pytest.mark.django_db
GOLD = json.dumps(
    [{"id": "a", "question": "?", "options": ["x", "y"], "answer": "A", "image": "a.png"}]
).encode()


@pytest.fixture
def phase():
    return make_phase()


@pytest.fixture
def panel(phase):
    return Panel.of(phase)


def queue_split(phase, panel):
    images = io.BytesIO()
    with zipfile.ZipFile(images, "w") as archive, archive.open("a.png", "w") as file:
        Image.new("RGB", (4, 4)).save(file, "PNG")
    return loading.queue_split(
        track=phase.split.track,
        name="more",
        gold=io.BytesIO(GOLD),
        images=images,
        rename={},
        gold_is_public=False,
        actor=panel.user,
    )


def die(*_, **__):
    raise Stopped


def take_back():
    leases.reclaim_expired(by=timezone.now() + timedelta(hours=1))


def test_a_refused_file_leads_back_to_the_form_with_what_was_typed(phase, panel):
    page = panel.post(
        "organize_new_split", phase.split.track_id, name="more", gold=b"a,b\n1,2", mapped_id="a"
    )
    assert ">Retry<" in page
    assert 'name="name" value="more"' in page
    assert 'name="mapped_id" value="a"' in page
    assert phase.split.track.splits.count() == 1


def test_a_taken_name_is_refused_before_anything_is_stored(phase, panel):
    assert "already is a split named" in panel.post(
        "organize_new_split", phase.split.track_id, name="test", gold=GOLD
    )
    assert not Job.objects.exists()


def test_of_two_uploads_under_one_name_the_second_is_refused(phase, panel):
    first, second = queue_split(phase, panel), queue_split(phase, Panel.of(phase))
    work()
    assert [fresh(job).state for job in (first, second)] == ["done", "failed"]
    assert "already is a split named" in fresh(second).error


def test_after_a_crash_between_gold_and_images_it_goes_on(phase, panel, monkeypatch):
    job = queue_split(phase, panel)
    with monkeypatch.context() as patch, pytest.raises(Stopped):
        patch.setattr(loading, "add_images", die)
        work()
    take_back()
    work()
    split = phase.split.track.splits.get(name="more")
    assert (fresh(job).state, split.gold_versions.count(), split.images.count()) == ("done", 1, 1)


def test_cancelling_while_the_gold_is_read_stores_no_split(phase, panel, monkeypatch):
    job, read = queue_split(phase, panel), loading.read_split
    monkeypatch.setattr(loading, "read_split", lambda *what: queueing.cancel(job) and read(*what))
    work()
    assert (fresh(job).state, phase.split.track.splits.count()) == ("cancelled", 1)


def test_somebody_who_was_removed_meanwhile_loads_nothing(phase, panel):
    job, other = queue_split(phase, panel), Panel.of(phase)
    phase.competition.organizers.remove(panel.user)
    work()
    assert "no longer an organizer" in other.get("organize")
    other.client.post(f"{job.get_absolute_url()}retry/")
    work()
    assert phase.competition.audit_log.get(action="Added the split more").actor == other.user


def test_an_import_that_was_killed_leaves_no_second_draft(phase, panel, monkeypatch):
    panel.user.can_create_competitions = True
    panel.user.save()
    bundle = io.BytesIO(b"".join(zip_chunks(bundle_members(phase.competition))))
    job = queue_import(bundle=bundle, slug="copy", scoring=None, actor=panel.user)
    with monkeypatch.context() as patch, pytest.raises(Stopped):
        # A killed process tidies nothing up.
        patch.setattr(importing, "discard_draft", lambda _: None)
        patch.setattr(importing._Filling, "fill", die)
        work()
    take_back()
    work()
    assert fresh(job).state == "done"
    assert Competition.objects.get(slug="copy").phases.count() == 1
