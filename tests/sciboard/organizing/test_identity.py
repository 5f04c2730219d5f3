import io
import re
from datetime import UTC, datetime

import pytest
from django.core.files.storage import default_storage
from django.test import Client

from sciboard.bundles.exporting import bundle_members, write_bundle
from sciboard.bundles.importing import import_bundle
from sciboard.competitions.models import Competition, Picture
from sciboard.competitions.running import remove_draft
from tests.support.builders import fresh, make_phase
from tests.support.panel import Panel
from tests.support.pictures import colour_of, png_bytes

pytestmark = pytest.mark.django_db
OVERVIEW = "/competitions/task/"
CREDITS = {
    "venue": 'Sample "<b>" workshop',
    "committee": "Sample <A>, Sample University, Sampleton\nSample B",
    "contact": "task@example.org",
    "forum_url": "https://example.org/forum",
    "bibtex": "@misc{sample,\n  title = {<Sample>}\n}",
    "accent": "#ffee00",
}


@pytest.fixture
def panel():
    return Panel.of(make_phase())


def test_the_overview_shows_the_look_and_the_credits_as_text(panel, client, settings):
    settings.SITE_NAME = "Sample & site"
    panel.post(
        "organize_identity", **CREDITS, logo=png_bytes(comment="whereabouts"), banner=png_bytes("blue")
    )
    page, competition = client.get(OVERVIEW).text, Competition.objects.get()
    for part in (
        "Sample &quot;&lt;b&gt;&quot; workshop",
        "<b>Sample &lt;A&gt;</b> <small>Sample University, Sampleton</small>",
        'href="mailto:task@example.org"',
        'href="https://example.org/forum"',
        "{&lt;Sample&gt;}",
        'href="/accents/ffee00.css"',
        '"og:site_name" content="Sample &amp; site"',
        f'"og:image" content="http://testserver{competition.banner_url}"',
    ):
        assert part in page
    logo = client.get(competition.logo_url)
    assert (logo["Content-Type"], b"whereabouts" in logo.content) == ("image/png", False)
    assert client.get(competition.logo_url, headers={"If-None-Match": logo["ETag"]}).status_code == 304


@pytest.mark.parametrize(
    ("values", "message"),
    [
        ({"logo": b"<svg xmlns='http://www.w3.org/2000/svg'/>"}, "not a JPEG, PNG"),
        ({"banner": png_bytes() + bytes(5 * 2**20)}, "larger than 5 MB"),
        ({"accent": "red;}"}, "like #1f5799"),
        ({"forum_url": "javascript:alert(1)"}, "valid URL"),
        ({"bibtex": "Our paper, 2027"}, "starts like @inproceedings"),
    ],
)
def test_a_bad_value_saves_nothing(panel, values, message):
    assert message in panel.post("organize_identity", **{"venue": "Here", "logo": png_bytes(), **values})
    assert (Competition.objects.get().venue, Picture.objects.count()) == ("", 0)


def test_a_stale_form_does_not_remove_a_newer_logo(panel):
    panel.post("organize_identity", logo=png_bytes())
    shown = re.search(r'name="shown" value="(\w+)"', panel.get("organize_identity"))[1]
    panel.post("organize_identity", logo=png_bytes("blue"), shown=shown)
    assert "changed elsewhere" in panel.post("organize_identity", remove_logo="on", shown=shown)
    assert Picture.objects.get().name == Competition.objects.get().logo
    panel.post("organize_identity", remove_logo="on")
    assert (Competition.objects.get().logo, Picture.objects.count()) == ("", 0)


def test_a_page_shows_an_uploaded_image_until_it_is_removed(panel, client):
    assert "![Description](upload.png)" in panel.post("organize_new_picture", image=png_bytes())
    assert "an image upload.png already" in panel.post("organize_new_picture", image=png_bytes("blue"))
    panel.post("organize_new_page", title="Rules", body="![A plot](upload.png)", position=1)
    source = re.search(r'<img src="([^"]+)" alt="A plot"', client.get(f"{OVERVIEW}pages/rules/").text)[1]
    assert colour_of(client.get(source).content) == (255, 0, 0)
    panel.post("organize_remove_picture", Picture.objects.get().pk)
    assert client.get(source).status_code == 404


def test_a_draft_has_no_preview_and_its_pictures_go_with_it(panel, django_capture_on_commit_callbacks):
    panel.post("organize_identity", logo=png_bytes())
    Competition.objects.update(visibility="draft")
    competition, file = Competition.objects.get(), Picture.objects.get().file
    assert "og:" not in panel.get("competition")
    assert Client().get(competition.logo_url).status_code == 404
    with django_capture_on_commit_callbacks(execute=True):
        remove_draft(competition=competition)
    assert not default_storage.exists(file)


def test_a_bundle_carries_it_all(panel, tmp_path):
    panel.post("organize_identity", **CREDITS, logo=png_bytes(), banner=png_bytes("blue"))
    panel.post("organize_new_picture", image=png_bytes("green"))
    original = Competition.objects.get()
    write_bundle(competition=original, target=tmp_path / "task.zip")
    source = io.BytesIO((tmp_path / "task.zip").read_bytes())
    copy = fresh(import_bundle(source=source, actor=None, slug="copy").competition)
    assert {name: getattr(copy, name) for name in CREDITS} == CREDITS
    assert (copy.logo, copy.banner) == (original.logo, original.banner)
    assert colour_of(dict(bundle_members(copy))["pictures/upload.png"]) == (0, 128, 0)


@pytest.mark.parametrize(("is_public", "items"), [(True, 3), (False, 0)])
def test_only_public_gold_gives_examples_even_to_organizers(is_public, items):
    page = Panel.of(make_phase(public_gold=is_public)).get("competition")
    assert len(set(re.findall(r"Question \d+\?", page))) == items


def test_the_timeline_is_in_order_and_in_the_announced_zone(client):
    opens, closes = datetime(2020, 1, 2, tzinfo=UTC), datetime(2100, 5, 17, 11, 59, tzinfo=UTC)
    make_phase(opens_at=opens, closes_at=closes, time_zone="Etc/GMT+12")
    timeline = client.get(OVERVIEW).text.partition('class="timeline"')[2].partition("</ol>")[0]
    assert re.findall(r'<li class="(\w+)"', timeline) == ["past", "ahead"]
    assert "16 May 2100, 23:59 Anywhere on Earth" in timeline


def _luminance(colour):
    """WCAG 2's relative luminance."""
    channels = [byte / 255 for byte in bytes.fromhex(colour)]
    linear = [one / 12.92 if one <= 0.04045 else ((one + 0.055) / 1.055) ** 2.4 for one in channels]
    return 0.2126 * linear[0] + 0.7152 * linear[1] + 0.0722 * linear[2]


@pytest.mark.parametrize("colour", ["ffffff", "000000", "ffee00", "0000ff", "00ff00", "808080", "ff0000"])
def test_any_accent_is_legible_on_every_background(client, colour):
    light, light_shade, dark, dark_shade = re.findall(r"#(\w{6})", client.get(f"/accents/{colour}.css").text)
    for text, grounds in (
        (light, [light_shade, "fdfcfa", "f3f1ec"]),
        (dark, [dark_shade, "16181c", "21242a"]),
    ):
        for ground in grounds:
            low, high = sorted([_luminance(text), _luminance(ground)])
            assert (high + 0.05) / (low + 0.05) >= 4.5
