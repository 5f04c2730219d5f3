"""A phase ranks by a metric that its gold can give, or by a mean of such. Pair accuracy needs pairs, say."""

import json
from collections.abc import Hashable, Mapping

from sciboard.competitions.gold import load_gold
from sciboard.competitions.models import GoldVersion, Part, Phase, Split
from sciboard.competitions.parts import positions_in
from sciboard.errors import Declined
from sciboard.web.caching import cached_by
from scoring import Breakdown, GradingContext, Mean, Predictions, Refusal, Summary, summarize
from scoring.means import average, find_metric, parse_mean
from scoring.summary import Metrics, categorize
from scoring.verdicts import JUDGED


def default_metric(split: Split) -> str:
    """The primary metric, or else the first that the gold can give."""
    benchmark = split.benchmark
    undefined = _undefined_metrics(Phase(split=split), split.gold, "") if split.gold else {}
    names = [benchmark.primary, *(metric.name for metric in benchmark.metrics)]
    return next((name for name in names if name not in undefined), benchmark.primary)


def spelled_as_stored(phase: Phase, name: str) -> str:
    """The name of one of the phase's metrics, or of a mean of them."""
    try:
        metric = find_metric(phase.benchmark, name)
    except Refusal as refusal:
        raise Declined(str(refusal)) from None
    # SQLite cannot look up a key of JSON that has one.
    if metric.mean and {'"', "\\"} & set(metric.name):
        raise Declined("A mean cannot go over a field with a quotation mark or a backslash in its name.")
    return metric.name


def check_ranking_metric(phase: Phase) -> None:
    """Call it on the saved phase, in the transaction that changed it or its reported teams."""
    if not phase.is_archived:
        check_ranking_keeps_gold_hidden(phase)
        if phase.split.gold and (reason := why_unranked(phase, phase.split.gold)):
            raise Declined(reason)
        return
    for team in phase.reported_teams.all():
        if phase.ranking_metric not in reported_figures(phase, team.reported):
            raise Declined(
                f"The figures of {team} lack {phase.ranking_metric}, so “{phase}” cannot rank by it."
            )


def check_ranking_keeps_gold_hidden(phase: Phase) -> None:
    over = _as_mean(phase).over
    revealing = next(
        (one for one in phase.benchmark.breakdowns if one.name == over and one.reveals_gold), None
    )
    if revealing and phase.split.gold_id and not phase.split.gold_is_public:
        raise Declined(
            f"“{phase}” cannot rank by a mean over {revealing.label.lower()} while the gold is hidden: "
            "those categories reveal answers."
        )


def why_unranked(phase: Phase, version: GoldVersion) -> str | None:
    """Why no team would have a rank, if the phase were scored on this version."""
    if phase.is_archived:
        return None
    mean, refused = _as_mean(phase), f"“{phase}” cannot rank by {phase.ranking_label}"
    if mean.over and (part := _part_without_categories(phase, version, mean.over)):
        return f"{refused}: on {part.label} of {version}, no item has a value in {mean.over}."
    undefined = _undefined_metrics(phase, version, mean.over)
    if (part := next((undefined[name] for name in mean.metrics if name in undefined), None)) is None:
        return None
    others = ", ".join(
        one.label for one in phase.benchmark.metrics if one.name not in undefined and not one.mean
    )
    return (
        f"{refused}, which is undefined {'in a category ' * bool(mean.over)}on {part.label} of {version}: "
        f"no team would have a rank.{f' Let it rank by one of: {others}.' if others else ''}"
    )


def why_verdicts_are_needed(split: Split, version: GoldVersion) -> str | None:
    """Why the boards cannot move to this version, if it has no verdicts."""
    judged = (phase for phase in split.phases.all() if JUDGED in _as_mean(phase).metrics)
    if version.verdicts_digest or not (phase := next(judged, None)):
        return None
    return (
        f"“{phase}” ranks by judged accuracy, and version {version.number} has no verdicts. "
        "Let the phase rank by another metric first."
    )


def evaluations_lacking_mean(phase: Phase) -> set[int]:
    """The ids of those that were scored before the phase ranked by its mean, on any version of the gold."""
    if not parse_mean(phase.ranking_metric):
        return set()
    graded = phase.submissions.filter(evaluations__signature=phase.split.signature)
    scores = graded.values_list("evaluations", "evaluations__scores__metrics")
    return {pk for pk, metrics in scores if metrics is not None and phase.ranking_metric not in metrics}


def shown_figures(phase: Phase, figures: Mapping[str, float | None]) -> Metrics:
    """Without the means that the phase no longer ranks by, or not yet. Only some runs have those."""
    return {
        name: one for name, one in figures.items() if name == phase.ranking_metric or not parse_mean(name)
    }


def reported_figures(phase: Phase, figures: Mapping[str, float | None]) -> Metrics:
    """With the phase's mean of metrics, where the source gives all of them."""
    mean = _as_mean(phase)
    derived = None if mean.over else average([figures.get(name) for name in mean.metrics])
    return shown_figures(phase, figures if derived is None else {phase.ranking_metric: derived, **figures})


def _as_mean(phase: Phase) -> Mean:
    """A single metric is the mean of itself."""
    return phase.ranking.mean or parse_mean(phase.ranking_metric) or Mean((phase.ranking_metric,))


def _key(phase: Phase, version: GoldVersion, over: str) -> Hashable:
    track = phase.split.track
    benchmark = track.benchmark_name, json.dumps(track.benchmark_options)
    return version.items_file, benchmark, phase.public_percent, over


@cached_by(_key, 1024)
def _part_without_categories(phase: Phase, version: GoldVersion, over: str) -> Part | None:
    gold = load_gold(version)
    breakdown = next(
        (one for one in phase.split.benchmark.breakdowns if one.name == over), Breakdown(over, over)
    )
    bare = (part for part in phase.parts if not categorize(breakdown, gold, positions_in(part, phase, gold)))
    return next(bare, None)


@cached_by(_key, 1024)
def _undefined_metrics(phase: Phase, version: GoldVersion, over: str) -> dict[str, Part]:
    """Each with a part on which no run would have it: as a whole, or in a category of the breakdown `over`.

    A grader that needs a model cannot be asked here.
    """
    benchmark = phase.split.benchmark
    if not benchmark.grades_inline:
        return {}
    gold = load_gold(version)
    positions = {part: positions_in(part, phase, gold) for part in phase.parts}
    undefined = [(metric.name, part) for metric in benchmark.metrics for part in phase.parts]
    # An empty run is quick to grade, but has no correlation either. The gold's own answers settle that.
    for answered in ((), gold.items):
        answers = {
            item.id: tuple(map(benchmark.as_prediction, item.answers[:1]))
            for item in answered
            if item.answers
        }
        scores = benchmark.grade(gold, Predictions(answers), GradingContext())
        summaries = {part: summarize(benchmark, gold, scores, at) for part, at in positions.items()}
        if not (
            undefined := [(name, part) for name, part in undefined if _lacks(summaries[part], name, over)]
        ):
            break
    return dict(undefined)


def _lacks(summary: Summary, metric: str, over: str) -> bool:
    cells = [one["metrics"] for one in summary.breakdowns.get(over, {}).values()] or [summary.metrics]
    return any(cell.get(metric) is None for cell in cells)
