"""Every route of the URL map, as five people, in each feedback mode.

Gold and files are found by their marker words. Scores leak in too many forms to search for (a rank, a bar's
length, the run called best), so the test changes the hidden scores and requires that no body changes.
"""

import io
import re
import zipfile
from collections import defaultdict
from fnmatch import fnmatchcase

import pytest
from django.core.signing import TimestampSigner
from django.db import connection, transaction
from django.test.utils import CaptureQueriesContext
from django.urls import URLResolver, get_resolver, reverse
from django.utils import timezone

from sciboard.competitions.models import Competition, Phase
from sciboard.submissions.models import Submission
from tests.access.expectations import ANYONE, AUDIENCES, QUERIES, TEAM
from tests.access.world import GOLD_WORD, TEAM_WORD, World

pytestmark = pytest.mark.django_db


def routes(resolver=None, prefix="/", namespace=""):
    for pattern in (resolver or get_resolver()).url_patterns:
        address = prefix + str(pattern.pattern).strip("^$")
        if isinstance(pattern, URLResolver):
            inner = f"{namespace}{pattern.namespace}:" if pattern.namespace else namespace
            yield from routes(pattern, address, inner)
        else:
            yield namespace + (pattern.name or address.strip("/")), address


def audience(name):
    matches = [key for key in AUDIENCES if fnmatchcase(name, key)]
    assert matches, f"State who may open the route {name!r} in tests/access/expectations.py"
    return AUDIENCES[max(matches, key=len)]


def addresses(world):
    def fill(match):
        before, name = match["before"] or "", match["name"]
        found = (world.ids.get(key) for key in (f"{before}{name}", name, before.rstrip("/")))
        return before + str(next(filter(None, found), 1))

    for name, address in routes():
        address = re.sub(r"\(\?P<\w+>.*?\)", "x", address)
        address = re.sub(r"(?P<before>[\w-]+/)?<(\w+:)?(?P<name>\w+)>", fill, address)
        for query in ("", *QUERIES.get(name, ())):
            yield name, f"{address}?{query.format_map(world.ids)}"


def body_of(response):
    content = response.getvalue()
    if zipfile.is_zipfile(io.BytesIO(content)):
        archive = zipfile.ZipFile(io.BytesIO(content))
        content = b"".join(name.encode() + archive.read(name) for name in archive.namelist())
    text = f"{response.status_code} {response.get('Content-Disposition')}\n{content.decode(errors='replace')}"
    return re.sub(r'(name="csrfmiddlewaretoken" value|data-api-csrf-token)="\w+"', "", text)


def walk(world, people, only="*"):
    """What each of these people gets from each address. Closed routes have their own test."""
    return {
        (person, address): body_of(world.clients[person].get(address))
        for name, address in addresses(world)
        for person in people
        if fnmatchcase(name, only) and person in audience(name) and not name.startswith("account_")
    }


def is_refused(response):
    return response.status_code in {401, 403, 404, 405} or "/login/" in response.get("Location", "")


@pytest.fixture
def _still_clock(monkeypatch):
    now = timezone.now()
    monkeypatch.setattr(timezone, "now", lambda: now)


def test_every_expectation_names_a_route():
    names = [name for name, _ in routes()]
    assert [key for key in AUDIENCES if not any(fnmatchcase(name, key) for name in names)] == []


@pytest.mark.parametrize("feedback", ["public", "own", "blind"])
@pytest.mark.slow
def test_a_route_refuses_everybody_outside_its_audience_and_writes_nothing(feedback):
    world = World(feedback=feedback, selection="primary", public_percent=50)
    for name, address in addresses(world):
        # The admin guards all its pages with one check, which a few of them are enough to show.
        if name.startswith("admin:") and "competition" not in name:
            continue
        for person in sorted(ANYONE - audience(name)):
            client = world.clients[person]
            with CaptureQueriesContext(connection) as queries, transaction.atomic():
                answers = [client.get(address), client.post(address)]
            assert all(is_refused(answer) for answer in answers), (person, address, answers)
            writes = [one["sql"] for one in queries if one["sql"].startswith(("INSERT", "UPDATE", "DELETE"))]
            assert [sql for sql in writes if "sciboard_cache" not in sql] == [], (person, address)
            assert not any(word in body_of(answer) for answer in answers for word in (GOLD_WORD, TEAM_WORD))


@pytest.mark.usefixtures("_still_clock")
@pytest.mark.parametrize("public_percent", [None, 50])
@pytest.mark.parametrize("feedback", ["public", "own", "blind"])
@pytest.mark.slow
def test_no_body_holds_gold_a_foreign_file_or_a_hidden_score(feedback, public_percent, monkeypatch):
    world = World(feedback=feedback, public_percent=public_percent)
    world.regrade(monkeypatch, part="all", runs=[])
    seen = walk(world, ANYONE)

    def finders(word):
        return {person for (person, _), body in seen.items() if word in body}

    assert finders(GOLD_WORD) == {"organizer"}
    assert finders(TEAM_WORD) == TEAM
    assert [key for key, body in seen.items() if body.startswith("5")] == []

    def who_notices(**change):
        world.regrade(monkeypatch, **change)
        # Organizers may see it all, so one of their pages is enough to show that something changed.
        after = walk(world, ANYONE - {"organizer"}) | walk(world, {"organizer"}, only="board")
        return [key for key, body in after.items() if body != seen[key]]

    if public_percent:
        assert [key for key in who_notices(part="private") if key[0] != "organizer"] == []
    entitled = {"public": ANYONE, "own": TEAM, "blind": {"organizer"}}[feedback]
    noticed = who_notices(part="all", runs=world.runs)
    assert {person for person, _ in noticed} == entitled, [key for key in noticed if key[0] not in entitled]


@pytest.mark.usefixtures("_still_clock")
@pytest.mark.slow
def test_early_metrics_reach_only_the_runs_own_pages_as_its_score_would(monkeypatch):
    """Anybody else is refused those pages, and gets no more than a teammate from the others."""
    # One form holds a signed value, with the time of signing.
    monkeypatch.setattr(TimestampSigner, "timestamp", lambda _: "0")
    world = World(metrics="exact_match,bertscore", public_percent=50)
    shown_on = {
        "teammate": {"submission", "team", "upload", "api:get_submission", "api:list_submissions"},
        "organizer": {"submission", "api:get_submission"},
    }
    names = {address: name for name, address in addresses(world)}

    def noticing(part, routes=tuple(shown_on["teammate"]), **settings):
        Phase.objects.filter(pk=world.phase.pk).update(**settings)
        before = [walk(world, TEAM, only) for only in routes]
        world.raise_early_metrics(part)
        found = defaultdict(set)
        for only, seen in zip(routes, before, strict=True):
            for (person, address), _ in walk(world, TEAM, only).items() - seen.items():
                found[person].add(names[address])
        return found

    assert noticing("public", routes=["*"]) == shown_on
    assert noticing("private") == {}
    assert noticing("public", feedback="own") == shown_on
    assert noticing("public", feedback="blind") == {"organizer": shown_on["organizer"]}
    assert noticing("private", reveal_at=timezone.now()) == shown_on
    assert noticing("public") == {}
    Submission.objects.update(withdrawn_at=timezone.now())
    assert noticing("private") == {}


def test_a_draft_does_not_exist_for_anybody_but_its_organizers():
    world = World()
    Competition.objects.filter(slug="task").update(visibility="draft", title="Unannounced")
    seen = walk(world, ANYONE - {"organizer"})
    told = {address for (_, address), body in seen.items() if "Unannounced" in body or "Question 1?" in body}
    # Studies run before the launch, and only an organizer can hand out this link.
    assert told == {reverse("study_invitation", args=[world.ids["join/key"]]) + "?"}


def test_nothing_in_the_organizer_panel_may_be_cached():
    world = World()
    client = world.clients["organizer"]
    responses = {address: client.get(address) for _, address in addresses(world) if "/organize/" in address}
    rules = {
        address: one.get("Cache-Control", "") for address, one in responses.items() if one.status_code == 200
    }
    assert len(rules) > 40
    assert [address for address, rule in rules.items() if "no-store" not in rule] == []
