"""A phase ranks by a metric that its gold can give. Pair accuracy needs pairs, for instance."""

import json
from collections.abc import Hashable

from sciboard.competitions.gold import load_gold
from sciboard.competitions.models import GoldVersion, Part, Phase, Split
from sciboard.competitions.parts import positions_in
from sciboard.errors import Declined
from sciboard.web.caching import cached_by
from scoring import GradingContext, Predictions, summarize
from scoring.verdicts import JUDGED


def default_metric(split: Split) -> str:
    """The primary metric, or else the first that the gold can give."""
    benchmark = split.benchmark
    undefined = _undefined_metrics(Phase(split=split), split.gold) if split.gold else {}
    names = [benchmark.primary, *(metric.name for metric in benchmark.metrics)]
    return next((name for name in names if name not in undefined), benchmark.primary)


def check_ranking_metric(phase: Phase) -> None:
    """Call it on the saved phase, in the transaction that changed it or its reported teams."""
    if not phase.is_archived:
        if phase.split.gold and (reason := why_unranked(phase, phase.split.gold)):
            raise Declined(reason)
        return
    for team in phase.reported_teams.all():
        if phase.ranking_metric not in team.reported:
            raise Declined(
                f"The figures of {team} lack {phase.ranking_metric}, so “{phase}” cannot rank by it."
            )


def why_unranked(phase: Phase, version: GoldVersion) -> str | None:
    """Why no team would have a rank, if the phase were scored on this version."""
    undefined = {} if phase.is_archived else _undefined_metrics(phase, version)
    if (part := undefined.get(phase.ranking_metric)) is None:
        return None
    others = ", ".join(metric.label for metric in phase.benchmark.metrics if metric.name not in undefined)
    return (
        f"“{phase}” cannot rank by {phase.ranking_label}, which is undefined on {part.label} of {version}: "
        f"its leaderboard would stay empty.{f' Let it rank by one of: {others}.' if others else ''}"
    )


def why_verdicts_are_needed(split: Split, version: GoldVersion) -> str | None:
    """Why the boards cannot move to this version, if it has no verdicts."""
    if version.verdicts_digest or not (phase := split.phases.filter(ranking_metric=JUDGED).first()):
        return None
    return (
        f"“{phase}” ranks by judged accuracy, and version {version.number} has no verdicts. "
        "Let the phase rank by another metric first."
    )


def _key(phase: Phase, version: GoldVersion) -> Hashable:
    track = phase.split.track
    return version.items_file, track.benchmark_name, json.dumps(track.benchmark_options), phase.public_percent


@cached_by(_key, 1024)
def _undefined_metrics(phase: Phase, version: GoldVersion) -> dict[str, Part]:
    """Each with a part on which no run would have it. A grader that needs a model cannot be asked here."""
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
        metrics = {part: summarize(benchmark, gold, scores, at).metrics for part, at in positions.items()}
        if not (undefined := [(name, part) for name, part in undefined if metrics[part].get(name) is None]):
            break
    return dict(undefined)
