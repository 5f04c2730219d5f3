import re
from datetime import timedelta
from xml.etree import ElementTree

import pytest
from django.test import Client
from django.urls import reverse
from django.utils import timezone
from django.utils.html import strip_tags

from leaderboard import views
from leaderboard.frozen.results import freeze
from sciboard.competitions.models import Competition, Phase
from sciboard.submissions.intake import submit
from sciboard.submissions.references import add_scored_reference
from tests.support.builders import (
    api_url,
    client_of,
    fresh,
    gold_bytes,
    make_organizer,
    make_phase,
    make_team,
    mathvista_phase,
    member_of,
    prediction_bytes,
    send,
    send_mathvista,
    upload_of,
    work,
)
from tests.support.pages import phase_page, words_of

pytestmark = pytest.mark.django_db
ITEMS = 100


def contest(**fields):
    """Two teams one item apart, and far behind them one that gets just the even items right."""
    phase = make_phase(gold=gold_bytes(ITEMS), **{"shown_breakdowns": ["domain"], **fields})
    add_scored_reference(
        phase=phase, name="People", kind="human", upload=upload_of(prediction_bytes(80, ITEMS))
    )
    evens = "id,prediction\n" + "".join(f"q{n},{'AB'[n % 2]}\n" for n in range(ITEMS))
    submit(phase=phase, team=make_team(phase, "<Evens>"), upload=upload_of(evens.encode()))
    for name, right in [("Beta", 89), ("Alpha", 90)]:
        send(phase, make_team(phase, name), right, items=ITEMS)
    work()
    return fresh(phase)


def rows(phase, *fields, **query):
    found = Client().get(api_url(phase, "leaderboard"), query).json()["rows"]
    return [tuple(row[field] for field in fields) for row in found]


def address(route, phase, *more):
    return reverse(route, args=[phase.competition.slug, phase.slug, *more])


def test_only_teams_that_differ_significantly_get_a_line_between_them_live_and_frozen(client):
    phase = contest()
    assert rows(phase, "name", "rank_range", "group") == [
        ("Alpha", [1, 2], 1),
        ("Beta", [1, 2], 1),
        ("People", None, None),
        ("<Evens>", [3, 3], 2),
    ]
    Phase.objects.filter(pk=phase.pk).update(closes_at=timezone.now() - timedelta(hours=1))
    for page in (phase, freeze(phase=fresh(phase), actor=None)):
        text = client.get(page.get_absolute_url()).text
        assert [group.count("<tr") for group in text.split("<tbody>")[1:]] == [2, 1]
        assert re.findall(r'"range">\((\d.*?)\)<', text) == ["1–2", "1–2"]
        assert len(re.findall(r'"interval">\d+\.\d–\d+\.\d<', text)) == 4


def test_a_slice_ranks_anew_and_search_and_sort_keep_ranks_and_references():
    phase = contest()
    assert rows(phase, "name", "rank", "metrics", slice="domain:even") == [
        ("<Evens>", 1, {"accuracy": 1.0}),
        ("Alpha", 2, {"accuracy": 0.9}),
        ("Beta", 2, {"accuracy": 0.9}),
        ("People", None, {"accuracy": 0.8}),
    ]
    assert rows(phase, "name", "rank", q=" bET") == [("Beta", 2), ("People", None)]
    assert rows(phase, "rank", sort="-accuracy") == [(3,), (None,), (2,), (1,)]
    assert rows(phase, "rank", sort="name") == [(3,), (1,), (2,), (None,)]


def test_every_page_has_the_reference_rows(client, monkeypatch):
    monkeypatch.setattr(views, "ROWS_ON_A_PAGE", 2)
    text = client.get(contest().get_absolute_url(), {"page": 2}).text
    assert [name in text for name in ("People", "Evens", "Alpha")] == [
        True,
        True,
        False,
    ]


@pytest.mark.parametrize("fields", [{"shown_breakdowns": []}, {"public_percent": 40}], ids=["off", "small"])
def test_a_category_that_is_off_or_small_is_the_organizers_alone(client, fields):
    phase = contest(**fields)
    organizer = client_of(make_organizer(phase))
    for url in (
        phase.get_absolute_url() + "?slice=domain:odd",
        api_url(phase, "leaderboard?slice=domain:odd"),
        address("chart", phase, "categories"),
    ):
        assert (organizer.get(url).status_code, client.get(url).status_code) == (200, 404)
    assert "domain:odd" not in client.get(phase.get_absolute_url()).text


def test_an_unknown_column_is_refused_with_the_known_ones(client):
    answer = client.get(api_url(make_phase(), "leaderboard?sort=speed"))
    assert answer.status_code == 404
    assert "Sort by one of: name, accuracy" in answer.json()["detail"]


def test_charts_are_well_formed_files_with_a_text_equivalent(client):
    phase = contest()
    drawn = {}
    for name in ("scores", "progress", "categories"):
        svg = ElementTree.fromstring(client.get(address("chart", phase, name)).content)
        drawn[name] = [text.text for text in svg.findall(".//{*}text")], len(svg.findall(".//{*}circle"))
    assert drawn["scores"][0][-4:] == ["People", "1. Alpha", "2. Beta", "3. <Evens>"]
    assert drawn["progress"][1] == 3
    assert drawn["categories"][0][-4:] == ["<Evens>", "50.0", "100.0", "0.0"]
    assert "<td>&lt;Evens&gt;</td><td>50.0</td>" in client.get(address("charts", phase)).text


def test_progress_shows_no_run_that_the_board_does_not_count(client):
    phase = make_phase(selection="latest")
    team = make_team(phase, "Alpha")
    for right in (9, 3):
        send(phase, team, right)
    work()
    assert re.findall(r"<td>Alpha</td><td>(.*?)<", client.get(address("charts", phase)).text) == ["30.0"]


def test_only_the_embedded_board_may_be_framed_and_it_shows_an_organizer_no_more_than_a_visitor():
    phase = contest(feedback="blind")
    organizer = client_of(make_organizer(phase))
    framed, board = organizer.get(address("embed", phase)), organizer.get(phase.get_absolute_url())
    assert ("Alpha" in framed.text, "Alpha" in board.text) == (False, True)
    assert ("X-Frame-Options" in framed, "X-Frame-Options" in board) == (False, True)
    assert "frame-ancestors *" in framed["Content-Security-Policy"]
    Competition.objects.update(visibility="draft")
    assert organizer.get(address("embed", phase)).status_code == 404


def test_the_first_pages_name_the_leaders_and_the_way_in(client):
    phase = contest()
    for url in ("/", phase.competition.get_absolute_url()):
        text = client.get(url).text
        assert re.findall(r'"number">(\d\d\.\d)<', text) == ["90.0", "89.0", "80.0", "50.0"]
        assert "take-part" in text


@pytest.mark.parametrize(("hours", "has_button"), [(1, True), (-1, False)])
def test_only_a_team_whose_later_deadline_is_ahead_is_offered_the_upload(hours, has_button):
    now = timezone.now()
    phase = make_phase(closes_at=now - timedelta(days=1))
    granted, other = make_team(phase, "Granted"), make_team(phase, "Other")
    granted.grants.create(phase=phase, closes_at=now + timedelta(hours=hours))

    for address in (phase.get_absolute_url(), phase.competition.get_absolute_url()):
        clients = (client_of(member_of(granted)), client_of(member_of(other)), Client())
        offered = ["Upload predictions" in client.get(address).text for client in clients]
        assert offered == [has_button, False, False]


@pytest.mark.parametrize("is_public", [True, False])
def test_the_overview_links_to_the_archive_once_the_gold_is_public(is_public):
    competition = make_phase(public_gold=is_public).competition
    page = Client().get(competition.get_absolute_url()).text
    assert (reverse("archive", args=[competition.slug]) in page) == is_public


def test_a_frozen_result_leads_to_its_own_figures_of_a_run_and_to_their_download():
    contest()
    Phase.objects.update(closes_at=timezone.now() - timedelta(hours=1))
    result = freeze(phase=Phase.objects.get(), actor=None)

    run = re.search(r'href="(/runs/\d+/\?result=1)"', Client().get(result.get_absolute_url()).text)[1]
    table = re.search(r'href="(/runs/\d+/breakdown.csv.*?)"', Client().get(run).text)[1]
    assert table.endswith("?result=1&amp;breakdown=domain")
    assert Client().get(table.replace("&amp;", "&")).status_code == 200


def test_the_public_parts_category_sizes_are_the_organizers_alone(client):
    phase = contest(public_percent=90)
    url = api_url(phase, "leaderboard")
    assert [one["items"] for one in client.get(url).json()["slices"]] == [None, None]
    assert sum(one["items"] for one in client_of(make_organizer(phase)).get(url).json()["slices"]) == 90
    assert "within the public part." in client.get(phase.get_absolute_url(), {"slice": "domain:odd"}).text


def test_contrastive_runs_can_be_told_apart(client):
    phase = make_phase(selection="primary")
    team = make_team(phase, "Alpha")
    for right, name in [(5, "Small"), (6, ""), (7, "")]:
        submit(phase=phase, team=team, upload=upload_of(prediction_bytes(right)), name=name)
    work()
    page = client.get(phase.get_absolute_url()).text
    assert re.findall(r"contrastive: ([^<]+)", page) == ["Submission 2", "Small"]


def test_names_are_sorted_without_their_accents():
    phase = make_phase()
    for name in ("Zurich", "Łódź", "Évry", "Madrid"):
        send(phase, make_team(phase, name), 5)
    work()
    assert rows(phase, "name", sort="name") == [("Évry",), ("Łódź",), ("Madrid",), ("Zurich",)]


@pytest.mark.parametrize(
    ("sort", "names"), [("-accuracy", ["Weak", "Strong"]), ("-GPS", ["Strong", "Weak"])], ids=["kept", "gone"]
)
def test_a_slice_keeps_the_sort_if_it_has_the_column(sort, names):
    phase = mathvista_phase(public_gold=True)
    for name, right in [("Weak", 2), ("Strong", 8)]:
        send_mathvista(phase, make_team(phase, name), right)
    work()
    form = re.search(
        "<form class=.toolbar filters.*?</form>", phase_page("board", phase, sort=sort).text, re.S
    )[0]
    fields = dict(re.findall(r'name="(\w+)" value="(.*?)"', form))
    assert fields == {"q": "", "sort": sort}
    page = phase_page("board", phase, **fields, slice="task:geometry problem solving")
    assert re.findall("Weak|Strong", words_of(page).partition("System")[2]) == names
    assert page.text.count("aria-sort") == 1
    assert phase_page("board", phase, sort="speed", slice="task:geometry problem solving").status_code == 404


def test_what_most_runs_share_is_said_once_and_an_exception_on_its_row(client):
    phase = mathvista_phase()
    for name in "ABC":
        send_mathvista(phase, make_team(phase, name), 5)
    work()
    assert "Answers scored here: extraction, as submitted." in words_of(phase_page("board", phase))
    send_mathvista(phase, make_team(phase, "Raw"), 4, field="response")
    work()
    Phase.objects.update(closes_at=timezone.now() - timedelta(hours=1))
    result = freeze(phase=fresh(phase), actor=None)
    files = [address("board_file", phase, suffix) for suffix in ("md", "tex")]
    for url in (phase.get_absolute_url(), address("embed", phase), result.get_absolute_url(), *files):
        text = words_of(client.get(url))
        assert text.count("as submitted") == 1
        assert "unless a row says otherwise: extraction, as submitted." in text
        assert re.search(r"Raw (· |\()response, extracted by rules", text)
    assert client.get(address("board_file", phase, "csv")).text.count("as submitted") == 3


@pytest.mark.parametrize(("fields", "is_shown"), [({}, True), ({"feedback": "blind"}, False)])
def test_nobody_is_asked_to_be_the_first_while_an_upload_is_being_scored(client, fields, is_shown):
    phase = make_phase(**fields)
    urls = ["/", phase.competition.get_absolute_url(), phase.get_absolute_url(), address("embed", phase)]

    def said():
        texts = [words_of(client.get(url)).lower() for url in urls]
        return {("be the first" in text, "1 submission is being scored" in text) for text in texts}

    assert said() == {(is_shown, False)}
    send(phase, make_team(phase, "Alpha"), 5)
    assert said() == {(False, is_shown)}
    work()
    assert said() == {(False, False)}


def test_an_embed_that_cannot_be_shown_says_why_inside_its_frame(client):
    phase = contest(shown_breakdowns=[])
    embed = address("embed", phase)
    for url, reason in [
        (f"{embed}?slice=domain:odd", "shows no slice “domain:odd”. Show the whole board"),
        (f"{embed}?slice=domain:none", "shows no slice “domain:none”. Show the whole board"),
        (f"{embed}?sort=speed", "There is no column “speed”"),
        (reverse("embed", args=["task", "absent"]), "There is no public leaderboard at this address."),
    ]:
        response = client.get(url)
        assert response.status_code == 404
        assert reason in strip_tags(response.text)
        assert not re.search("<script|<nav|Sign in", response.text)
        assert "X-Frame-Options" not in response
        assert "frame-ancestors *" in response["Content-Security-Policy"]
