"""A workshop whose tracks grade numbers: errors and correlations, a mean over languages, and one board."""

import io
import json
import re
from datetime import timedelta

import numpy as np
import pytest
from django.utils import timezone
from scipy.stats import pearsonr
from sklearn.metrics import mean_absolute_error

from leaderboard.frozen.results import freeze
from sciboard.competitions.creation import add_phase, add_split, add_track, create_competition, read_split
from sciboard.competitions.overall import set_overall_board
from sciboard.competitions.phases import update_phase
from sciboard.submissions.intake import submit
from sciboard.submissions.references import add_reported_reference
from sciboard.submissions.reranking import change_phase
from tests.support import builders as build
from tests.support.pages import phase_page, words_of

pytestmark = pytest.mark.django_db
LANGUAGES = np.array(["en"] * 60 + ["de"] * 30 + ["zh"] * 20)
TRUTH = np.arange(110) * 7 % 31.0
#: One is off by 2 everywhere. The other is exact, but for 9 in Chinese.
EVEN, MOST = TRUTH + (-1) ** np.arange(110) * 2, TRUTH + np.where(LANGUAGES == "zh", 9, 0)
CONSTANT, WITH_A_BLANK = np.full(110, 15), ["", *TRUTH[1:]]


def add_number_track(competition, slug, metrics, field="language", **fields):
    options = {"kind": "number", "metrics": metrics, "breakdowns": field}
    track = add_track(
        competition=competition, slug=slug, benchmark_name="custom", options=options, actor=None
    )
    records = [
        {"id": n, "question": f"{slug} {n}?", "answer": value, field: language}
        for n, (value, language) in enumerate(zip(TRUTH, LANGUAGES, strict=True))
    ]
    gold = read_split(track.benchmark, io.BytesIO(json.dumps(records).encode()))
    split = add_split(track=track, name=slug, gold=gold, actor=None)
    return add_phase(split=split, slug=slug, actor=None, shown_breakdowns=[field], **fields)


def enter(phase, **runs):
    for name, own in runs.items():
        team = phase.competition.teams.filter(name=name).first() or build.make_team(phase, name)
        for numbers in own:
            rows = "id,prediction\n" + "".join(f"{n},{number}\n" for n, number in enumerate(numbers))
            submit(phase=build.fresh(phase), team=team, upload=build.upload_of(rows.encode()))
    build.work()


def over_languages(measure, said):
    return np.mean([measure(TRUTH[one == LANGUAGES], said[one == LANGUAGES]) for one in ("en", "de", "zh")])


def figures(phase, metric):
    return [(row["name"], row["rank"], row["metrics"][metric]) for row in build.board_rows(phase)]


@pytest.fixture
def competition():
    return create_competition(slug="task", title="A task", visibility="listed", actor=None)


def test_the_lowest_error_wins_and_a_mean_over_languages_changes_who_that_is(competition, client):
    phase = add_number_track(competition, "heights", "mae,rmse")
    enter(phase, Blank=[WITH_A_BLANK], Even=[CONSTANT, EVEN, WITH_A_BLANK], Most=[MOST])
    assert figures(phase, "mae") == [
        ("Most", 1, pytest.approx(mean_absolute_error(TRUTH, MOST))),
        ("Even", 2, 2),
        ("Blank", 3, None),
    ]
    change_phase(phase=phase, actor=build.make_organizer(phase), ranking_metric="mean(mae by language)")
    build.work()
    assert figures(phase, "mean(mae by language)") == [
        ("Even", 1, 2),
        ("Most", 2, pytest.approx(over_languages(mean_absolute_error, MOST))),
        ("Blank", 3, None),
    ]
    for route in ("board", "charts"):
        assert "MAE averaged over language (lower is better)" in words_of(phase_page(route, phase))
    assert "Blank undefined" in words_of(client.get("/competitions/task/"))
    update_phase(phase=phase, actor=None, closes_at=timezone.now() - timedelta(minutes=1))
    result = words_of(client.get(freeze(phase=phase, actor=None).get_absolute_url()))
    assert re.search(r"Even 2\.0000 .* Most 3\.0000 .* Blank undefined .* Lower is better in Mean", result)


def test_a_team_sees_which_runs_are_undefined_and_how_far_it_is_from_people(competition):
    phase = add_number_track(competition, "heights", "mae,pearson")
    enter(phase, Flat=[WITH_A_BLANK, CONSTANT])
    add_reported_reference(
        phase=phase, name="People", kind="human", values={"mae": 3.5}, source="A paper", actor=None
    )
    team = competition.teams.get()
    member, run = build.client_of(build.member_of(team)), team.submissions.get(number=2)
    assert "Submission 1 undefined scored" in words_of(phase_page("upload", phase, member))
    error = mean_absolute_error(TRUTH, CONSTANT)
    page = words_of(member.get(f"/runs/{run.pk}/"))
    assert "Pearson undefined" in page
    assert "This run − reference" in page and f"3.5000 +{error - 3.5:.4f}" in page


def test_a_wild_error_stays_short_in_tables_and_charts(competition):
    phase = add_number_track(competition, "heights", "mae")
    enter(phase, Wild=[TRUTH + 1e25], Far=[TRUTH + 25_000])
    assert "Wild 1.0000e+25" in words_of(phase_page("board", phase))
    labels = re.findall(r"<text[^>]*>\s*([\d.e+]+)\s*<", phase_page("charts", phase).text)
    assert {"25000", "1e+25"} <= set(labels)
    assert max(map(len, labels)) <= 7


@pytest.mark.parametrize("field", ["语言", "língua.nome %s"])
def test_a_mean_goes_over_a_field_of_any_name(competition, field):
    metric = f"mean(mae by {field})"
    phase = add_number_track(competition, "heights", "mae", field, ranking_metric=metric)
    enter(phase, Even=[MOST, EVEN, CONSTANT])
    assert figures(phase, metric) == [("Even", 1, 2)]


def test_a_mean_of_correlations_is_scipys_and_has_an_interval(competition):
    metric = "mean(pearson by language)"
    phase = add_number_track(competition, "ages", "pearson", ranking_metric=metric)
    enter(phase, Flat=[CONSTANT], Even=[EVEN], Against=[-TRUTH])
    expected = over_languages(lambda *pair: pearsonr(*pair).statistic, EVEN)
    assert figures(phase, metric) == [
        ("Even", 1, pytest.approx(expected)),
        ("Against", 2, pytest.approx(-1)),
        ("Flat", 3, None),
    ]
    even, _, flat = build.board_rows(phase)
    assert even["interval"][0] < expected < even["interval"][1]
    assert flat["interval"] is None
    assert "-1.0000 to -1.0000" in words_of(phase_page("board", phase))


def test_an_error_and_a_correlation_share_a_board_once_both_are_revealed(competition, client):
    errors = add_number_track(competition, "heights", "mae")
    ages = add_number_track(competition, "ages", "pearson", feedback="own")
    enter(errors, Most=[MOST], Even=[EVEN], Flat=[CONSTANT])
    enter(ages, Even=[EVEN], Flat=[CONSTANT], Against=[-TRUTH])
    set_overall_board(competition=competition, phases=[errors, ages], actor=None)
    assert client.get("/api/v1/competitions/task/overall").json()["rows"] == []
    update_phase(phase=ages, actor=None, feedback="public")
    rows = client.get("/api/v1/competitions/task/overall").json()["rows"]
    assert [(row["name"], row["rank"], row["metrics"]["mean"]) for row in rows] == [
        ("Even", 1, (2 + 1) / 2),
        ("Most", 2, (1 + 3) / 2),
        ("Against", 3, (4 + 2) / 2),
        ("Flat", 3, (3 + 3) / 2),
    ]
