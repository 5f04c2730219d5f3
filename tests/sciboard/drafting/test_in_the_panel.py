import re

import pytest

from sciboard.bundles.exporting import write_bundle
from sciboard.bundles.importing import import_bundle
from sciboard.competitions.creation import add_track, create_competition
from sciboard.competitions.gold import current_gold
from sciboard.competitions.images import missing_images
from sciboard.competitions.models import Split
from sciboard.config.storage import load_bytes, stored_names
from sciboard.drafting.figure_sets import included_figures
from sciboard.drafting.models import Figure
from sciboard.jobs.models import Job, Lane
from sciboard.jobs.queueing import retry
from tests.support.builders import make_user, work
from tests.support.chat_server import fails, says
from tests.support.drafting import drafts, sample_figures
from tests.support.panel import Panel

pytestmark = pytest.mark.django_db

SETTINGS = {"endpoint": "local", "name": "drafted", "attempts": 2, "limit": 1}
SETTINGS |= {"figure_types": "bar chart\r\nline chart, pie chart"}


@pytest.fixture
def panel():
    user = make_user()
    competition = create_competition(slug="task", title="A task", actor=user)
    panel = Panel("task", user)
    panel.track = add_track(
        competition=competition, slug="qa", benchmark_name="scivqa", options={}, actor=user
    )
    return panel


@pytest.fixture
def figure_set(panel, endpoint, server):
    server.usual = drafts()
    figures = sample_figures(3)
    figures.add("copy.png", figures.images["chart-1.png"], caption="<i>Again</i>", exclude="yes")
    figures.add("broken.png", b"not an image")
    page = panel.post(
        "organize_new_figures", panel.track.pk, name="figures", table=figures.table, images=figures.archive
    )
    assert "3 of 5 figures will get questions" in page
    return Split.objects.get()


def start(panel, figure_set, **changed):
    page = panel.post("organize_drafting", figure_set.pk, **SETTINGS | changed)
    work(Lane.ENDPOINT)
    return page


def included(figure_set):
    return [figure.name for figure in included_figures(figure_set)]


def test_the_sheet_shows_flaws_and_an_exclusion_can_be_undone(panel, figure_set):
    assert "Build one from figures" in panel.get("organize_data")
    page = panel.get("organize_figures", figure_set.pk, show="flagged")
    assert "same file as chart-1.png" in page and "not a JPEG" in page and "&lt;i&gt;Again" in page
    assert "chart-2.png" not in page
    assert panel.client.get(re.search(r'src="([^"]+\?thumbnail)"', page)[1])["Content-Type"] == "image/png"
    second = Figure.objects.get(name="chart-2.png").pk
    for _ in range(2):
        panel.post("organize_exclude_figures", figure_set.pk, exclude=second)
    assert included(figure_set) == ["chart-1.png", "chart-3.png"]
    panel.post("organize_exclude_figures", figure_set.pk, include="flagged")
    panel.post("organize_exclude_figures", figure_set.pk, include=second)
    assert included(figure_set) == ["chart-1.png", "chart-2.png", "chart-3.png", "copy.png"]


def test_a_trial_then_a_run_make_a_split_that_outlives_its_figures(
    panel, figure_set, server, django_capture_on_commit_callbacks
):
    start(panel, figure_set, trial="")
    assert "In sample 1, who took the measurements?" in panel.get("organize_drafting", figure_set.pk)
    assert Split.objects.count() == 1
    server.script["figure 3"] = [drafts(open_visual=None)] * 2
    start(panel, figure_set)
    assert [len(server.asked(f"figure {n}")) for n in (1, 2, 3)] == [1, 1, 2]
    page = panel.client.get(panel.url("organize_drafting", figure_set.pk) + "?started", follow=True).text
    assert "Split drafted" in page and "20 of 21" in page and "20 model-drafted; 1 unwritten." in page

    with django_capture_on_commit_callbacks(execute=True):
        panel.post("organize_remove_split", figure_set.pk)
    split = Split.objects.get()
    items = current_gold(split).items
    [blank] = [item for item in items if item.fields["status"] != "model-drafted"]
    assert (len(items), blank.fields["status"], blank.fields["question"]) == (21, "unwritten", "")
    assert not (split.gold_is_public or missing_images(split) or Figure.objects.exists())
    assert not any("chart-" in str(item) for item in items)
    shown = split.images.get(name=blank.fields["image_file"])
    assert load_bytes(shown.file) == sample_figures(3).images["chart-3.png"]


def test_retry_repeats_nothing_and_heeds_an_exclusion(panel, figure_set, server):
    server.script["figure 3"] = [fails(503)]
    start(panel, figure_set)
    assert "Retry asks only for what is lacking" in panel.get("organize_drafting", figure_set.pk)
    panel.post("organize_exclude_figures", figure_set.pk, exclude=Figure.objects.first().pk)
    retry(Job.objects.get(kind="draft_figures"))
    assert "being drafted already" in start(panel, figure_set)
    assert (len(server.requests), Split.objects.get(name="drafted").gold.item_count) == (4, 14)
    assert "already is a split named" in start(panel, figure_set)


def test_garbage_makes_no_split(panel, figure_set, server):
    server.usual = says("A chart.")
    start(panel, figure_set)
    assert "No draft met the rules" in panel.get("organize_drafting", figure_set.pk)
    assert Split.objects.count() == 1


def test_a_zip_of_other_images_stores_nothing(panel):
    table, before = b"image,caption\nother.png,Loss\n", set(stored_names("images"))
    page = panel.post(
        "organize_new_figures", panel.track.pk, name="figures", table=table, images=sample_figures(1).archive
    )
    assert "other.png: No file has this name" in page
    assert not Split.objects.exists() and set(stored_names("images")) == before


def test_a_bundle_carries_a_figure_set(panel, figure_set, tmp_path):
    write_bundle(competition=figure_set.track.competition, target=tmp_path / "bundle.zip")
    import_bundle(source=tmp_path / "bundle.zip", actor=panel.user, slug="copy")
    copied = Split.objects.get(track__competition__slug="copy")
    kept = ("name", "details", "image_sha256", "is_excluded", "original__name")
    assert list(copied.figures.values(*kept)) == list(figure_set.figures.values(*kept))
