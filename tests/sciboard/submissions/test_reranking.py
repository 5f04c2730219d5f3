"""A phase that ranks by a mean, and one that comes to while it runs."""

import json
import shlex
import zipfile
from datetime import timedelta

import pytest
from click.testing import CliRunner
from django.utils import timezone

from leaderboard.exports.archive import write_archive
from leaderboard.frozen.results import drift_from, freeze, obstacles_to_freezing
from sciboard.bundles.exporting import write_bundle
from sciboard.bundles.importing import import_bundle
from sciboard.cli import main
from sciboard.competitions.creation import create_open_competition
from sciboard.competitions.gold_edits import Edit
from sciboard.competitions.models import Phase
from sciboard.competitions.phases import reveal_phase, update_phase
from sciboard.competitions.splits import update_split
from sciboard.errors import Declined
from sciboard.jobs.models import Lane
from sciboard.jobs.queueing import cancel
from sciboard.submissions import evaluating, reranking
from sciboard.submissions.corrections import propose_edits, propose_return, publish
from sciboard.submissions.references import add_published_rows, add_reported_reference
from sciboard.submissions.reranking import change_phase
from tests.support.builders import board_rows, client_of, fresh, make_organizer, member_of, ranks, work
from tests.support.languages import BY_LANGUAGE, enter, languages_phase
from tests.support.pages import phase_page, words_of
from tests.support.panel import Panel
from tests.support.verdicts import judged_contest

pytestmark = pytest.mark.django_db
FORM = {"title": "Test", "time_zone": "UTC", "feedback": "public", "selection": "best"}
BOTH = "mean(exact_match,macro_f1)"
BY_ITEMS, BY_LANGUAGES = [("English", 1), ("Even", 2)], [("Even", 1), ("English", 2)]


def contest(**fields):
    """English has 75% of the items, and 50% by language. Even has 70% and 70%, and then 55% and 75%."""
    phase = languages_phase(**fields)
    enter(phase, "English", en=60, de=15, zh=0)
    enter(phase, "Even", en=42, de=21, zh=7)
    enter(phase, "Even", en=15, de=30, zh=10)
    work()
    return phase


def choose(phase, metric):
    return change_phase(phase=phase, actor=make_organizer(phase), ranking_metric=metric)


def close(phase):
    Phase.objects.update(closes_at=timezone.now() - timedelta(hours=1))
    return fresh(phase)


def test_a_mean_ranks_and_selects_with_all_that_a_metric_has(client):
    phase = contest(ranking_metric=BY_LANGUAGE, shown_breakdowns=["language"], public_gold=True)
    even, english = board_rows(phase)
    assert [row["metrics"][BY_LANGUAGE] for row in (even, english)] == pytest.approx([0.75, 0.5])
    assert (even["metrics"]["exact_match"], even["rank_range"], english["group"]) == (0.55, [1, 1], 2)
    # Only English varies for the one team: 15 of 60, as a third of the mean.
    margin = 1.96 * (0.25 * 0.75 / 60) ** 0.5 / 3
    assert even["interval"] == pytest.approx([0.75 - margin, 0.75 + margin], abs=0.004)
    page = words_of(phase_page("board", phase))
    assert "Ranked by Exact match averaged over language" in page
    assert "Mean over language 95% interval" in page
    assert "2 Even 25.0" in words_of(phase_page("board", phase, slice="language:en"))
    runs = phase.submissions.order_by("pk")
    assert "−25.0 Exact match averaged over language" in words_of(
        phase_page("compare", phase, a=runs[0].pk, b=runs[2].pk)
    )
    assert "75.0 Exact match averaged over language" in words_of(client.get(f"/runs/{runs[2].pk}/"))
    assert "Best Exact match averaged over language" in words_of(phase_page("charts", phase))


def test_the_board_switches_only_when_every_run_has_the_mean():
    phase = contest()
    job = choose(phase, BY_LANGUAGE)
    assert (fresh(phase).ranking_metric, ranks(phase)) == ("exact_match", BY_ITEMS)
    assert "about to rank by another metric" in " ".join(obstacles_to_freezing(close(phase)))
    work()
    assert (fresh(job).state, fresh(phase).ranking_metric, ranks(phase)) == (
        "done",
        BY_LANGUAGE,
        BY_LANGUAGES,
    )
    assert phase.competition.audit_log.first().changes == {"ranking_metric": ["exact_match", BY_LANGUAGE]}


def test_earlier_runs_get_the_figures_that_a_new_upload_gets():
    phase = contest(public_percent=50)
    choose(phase, BY_LANGUAGE)
    work()
    enter(phase, "Twin", en=60, de=15, zh=0)
    work()
    for _ in ("public", "private"):
        rows = {row.pop("name"): row for row in board_rows(phase)}
        assert rows["Twin"] == rows["English"]
        assert (
            rows["Twin"]["interval"][0] < rows["Twin"]["metrics"][BY_LANGUAGE] < rows["Twin"]["interval"][1]
        )
        Phase.objects.update(reveal_at=timezone.now())


def test_a_run_that_is_scored_during_the_change_is_not_missed(monkeypatch):
    phase, summarize_again = contest(), reranking.summarize_again
    late = iter(["Late"])

    def with_an_upload(*arguments):
        for name in late:
            enter(phase, name, en=60, de=30, zh=10)
            work(Lane.QUICK)
        return summarize_again(*arguments)

    monkeypatch.setattr(reranking, "summarize_again", with_an_upload)
    choose(phase, BY_LANGUAGE)
    work()
    assert ranks(phase) == [("Late", 1), ("Even", 2), ("English", 3)]


def test_a_run_whose_scoring_began_before_the_switch_is_scored_again(monkeypatch):
    phase, evaluate = contest(), evaluating.evaluate

    def overtaken(*arguments):
        result = evaluate(*arguments)
        work(Lane.GENERAL)
        return result

    choose(phase, BY_LANGUAGE)
    enter(phase, "Late", en=60, de=30, zh=10)
    monkeypatch.setattr(evaluating, "evaluate", overtaken)
    work(Lane.QUICK)
    assert ranks(phase) == [("Late", 1), ("Even", 2), ("English", 3)]


def test_the_last_choice_wins_and_a_cancelled_one_changes_nothing():
    phase = contest()
    cancel(choose(phase, BY_LANGUAGE))
    work()
    assert fresh(phase).ranking_metric == "exact_match"
    choose(phase, BY_LANGUAGE)
    assert choose(phase, "macro_f1") is None
    work()
    assert fresh(phase).ranking_metric == "macro_f1"
    with pytest.raises(Declined, match="lack Mean of Exact match and Macro-F1"):
        update_phase(phase=phase, actor=None, ranking_metric=BOTH)


def test_going_back_leaves_no_trace_of_the_mean():
    phase = close(contest())
    before, result = board_rows(phase), freeze(phase=phase, actor=None)
    choose(phase, BOTH)
    work()
    assert drift_from(result, fresh(phase))
    choose(phase, "exact_match")
    assert board_rows(phase) == before
    assert not drift_from(result, fresh(phase))
    run = phase.submissions.first()
    metrics = client_of(member_of(run.team)).get(f"/api/v1/submissions/{run.pk}").json()["metrics"]
    assert set(metrics) == {"exact_match", "macro_f1"}


def test_a_pending_and_an_earlier_version_of_the_gold_get_the_mean_too():
    phase = contest()
    version = propose_edits(split=phase.split, edits={"zh0": Edit(answers=("no",))}, actor=None)
    work()
    choose(phase, BY_LANGUAGE)
    work()
    publish(version=version, actor=None)
    assert board_rows(phase)[1]["metrics"][BY_LANGUAGE] == pytest.approx((1 + 0.5 + 0.1) / 3)
    choose(phase, "mean(macro_f1 by language)")
    work()
    propose_return(version=phase.split.gold, actor=None)
    publish(version=phase.split.gold, actor=None)
    assert [row["interval"] is not None for row in board_rows(phase)] == [True, True]


def test_a_mean_of_judged_accuracy_needs_its_verdicts():
    phase = judged_contest()
    choose(phase, "mean(accuracy,judged_accuracy)")
    work()
    assert [row["metrics"]["mean(accuracy,judged_accuracy)"] for row in board_rows(phase)] == pytest.approx(
        [0.8, 0.8]
    )
    propose_return(version=(first := phase.split.gold_versions.first()), actor=None)
    with pytest.raises(Declined, match="has no verdicts"):
        publish(version=first, actor=None)


@pytest.mark.parametrize(
    ("chosen", "metric"),
    [
        ({"ranking_metric": "exact_match", "mean_over": "language"}, BY_LANGUAGE),
        ({"ranking_metric": "mean()", "mean_of": ["macro_f1", "exact_match"]}, BOTH),
    ],
)
def test_the_organizer_picks_it_from_lists(chosen, metric):
    phase = contest()
    panel = Panel.of(phase)
    assert "now ranks by" in panel.post("organize_phase", "test", **FORM | chosen)
    assert fresh(phase).ranking_metric == metric
    form = panel.client.get(panel.url("organize_phase", "test")).context["form"]
    assert form["ranking_metric"].value() == chosen["ranking_metric"]
    assert [name for name, _ in form.fields["mean_over"].choices] == ["", "language", "unused"]
    panel.post("organize_phase", "test", **FORM | chosen | {"ranking_metric": "macro_f1", "mean_over": ""})
    assert fresh(phase).ranking_metric == "macro_f1"


@pytest.mark.parametrize(
    ("chosen", "reason"),
    [
        ({"ranking_metric": "mean()", "mean_of": ["macro_f1"]}, "Tick two metrics"),
        ({"ranking_metric": "macro_f1", "mean_of": ["macro_f1", "exact_match"]}, "or untick them"),
        ({"ranking_metric": "macro_f1", "mean_over": "unused"}, "no item has a value in unused"),
    ],
)
def test_a_refused_choice_saves_nothing(chosen, reason):
    phase = contest()
    assert reason in Panel.of(phase).post("organize_phase", "test", **FORM | chosen)
    assert (fresh(phase).title, fresh(phase).ranking_metric) == ("test", "exact_match")


def test_a_breakdown_that_reveals_answers_needs_public_gold():
    phase = languages_phase()
    with pytest.raises(Declined, match="while the gold is hidden"):
        choose(phase, "mean(exact_match by answer)")
    phase.competition.delete()
    phase = languages_phase(public_gold=True)
    choose(phase, "mean(exact_match by answer)")
    with pytest.raises(Declined, match="while the gold is hidden"):
        update_split(split=phase.split, actor=None, gold_is_public=False)


def test_an_archive_gives_the_same_figures_on_the_command_line(tmp_path, monkeypatch, client):
    phase = contest(public_percent=50, ranking_metric=BY_LANGUAGE)
    reveal_phase(phase=close(phase), actor=None)
    rows, result = board_rows(phase), freeze(phase=fresh(phase), actor=None)
    choose(phase, BOTH)
    work()
    frozen = client.get(f"{result.get_absolute_url()}board.json").json()["rows"]
    assert [row[BY_LANGUAGE] for row in frozen] == [row["metrics"][BY_LANGUAGE] for row in rows]
    write_archive(competition=fresh(phase.competition), target=tmp_path / "archive.zip")
    zipfile.ZipFile(tmp_path / "archive.zip").extractall(tmp_path)
    monkeypatch.chdir(tmp_path)
    runs = json.loads((tmp_path / "manifest.json").read_text())["runs"]
    assert runs
    for run in runs:
        scored = json.loads(CliRunner().invoke(main, shlex.split(run["command"])[1:]).stdout)
        assert {BY_LANGUAGE, BOTH} < scored["metrics"].keys()
        assert scored["metrics"] == pytest.approx(run["metrics"])
        assert (scored["interval"], scored["signature"]) == (
            run["intervals"][scored["primary"]],
            run["signature"],
        )


def test_a_bundle_carries_it_with_its_reported_figures(tmp_path):
    phase = languages_phase(ranking_metric=BOTH)
    for name, values in {"A": {"exact_match": 0.5, "macro_f1": 0.25}, "B": {BOTH: 0.125}}.items():
        add_reported_reference(
            phase=phase, name=name, kind="human", values=values, source="A paper", actor=None
        )
    write_bundle(competition=phase.competition, target=tmp_path / "out")
    copy = import_bundle(source=tmp_path / "out", actor=None, slug="copy").competition.phases.get()
    assert [row["metrics"][BOTH] for row in board_rows(copy)] == [0.375, 0.125]


def test_published_teams_rank_by_the_mean_of_their_figures():
    [phase] = create_open_competition(
        slug="past", title="Past", benchmark_name="scivqa", golds={"test": None}
    )
    add_published_rows(phase=phase, actor=None)
    update_phase(phase=phase, actor=None, ranking_metric="mean(rouge1.f1, rougeL.f1, bertS.f1)")
    teams = [row["metrics"] for row in board_rows(phase) if row["rank"]]
    means = [one["mean(bertS.f1,rouge1.f1,rougeL.f1)"] for one in teams]
    assert teams and means == pytest.approx([one["avg_f1"] for one in teams], abs=1e-4)
    with pytest.raises(Declined, match="lack mean"):
        update_phase(phase=phase, actor=None, ranking_metric="mean(avg_f1 by figure_type)")
