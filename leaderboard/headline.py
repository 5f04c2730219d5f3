"""What a board shows, in one sentence: who leads, whether significantly, and how far from people."""

from collections.abc import Sequence
from dataclasses import dataclass

from leaderboard.ranking import Row
from leaderboard.significance import differ_as_a_pair
from sciboard.competitions.models import Part
from sciboard.text import isolated
from scoring import Metric


@dataclass(frozen=True)
class Headline:
    sentence: str
    #: The submissions whose comparison backs it, if both were scored here.
    compared: tuple[int, int] | None


def headline_of(rows: Sequence[Row], metric: Metric, part: Part) -> Headline | None:
    """Of ranked rows, best first. None while no team has a defined score."""
    ranked = [row for row in rows if row.rank]
    teams = [row for row in ranked[:2] if row.ranking_value(metric.name) is not None]
    if not teams:
        return None
    humans = (row for row in rows if row.kind == "human")
    human = next((row for row in humans if row.ranking_value(metric.name) is not None), None)
    if len(teams) > 1:
        lead = _lead(ranked, metric, part)
    else:
        has_undefined = len(ranked) > 1
        lead = f"{isolated(teams[0].name)} is the only team with a {'defined ' * has_undefined}score"
    sentence = f"{lead}; {_gap_to_people(teams[0], human, metric)}." if human else f"{lead}."
    rival = teams[1] if len(teams) > 1 else human
    first, second = teams[0].submission_id, rival.submission_id if rival and not rival.is_sample else None
    return Headline(sentence, (first, second) if first and second else None)


def _lead(teams: Sequence[Row], metric: Metric, part: Part) -> str:
    first, second = teams[:2]
    leader, runner_up = isolated(first.name), isolated(second.name)
    if first.rank == second.rank:
        more = sum(row.rank == first.rank for row in teams) - 2
        tied = f"{leader}, {runner_up} and {more:,} more" if more else f"{leader} and {runner_up}"
        return f"{tied} are tied for first place"
    ahead = f"ahead of {runner_up} by {_gap(first, second, metric)}"
    if not (first.rank_range and second.rank_range):
        return f"{leader} is {ahead}, which is not tested for significance"
    if second.rank_range[0] > 1:
        return f"{leader} is significantly {ahead}"
    # The comparison's page tests the pair alone, and must not seem to contradict the board.
    if differ_as_a_pair(first, second, metric, part):
        return f"{leader} is {ahead}, significantly as a pair but not once all teams are compared"
    return f"{leader} is {ahead}, but not significantly"


def _gap_to_people(best: Row, human: Row, metric: Metric) -> str:
    figure = metric.format(human.values[metric.name]) + " on a sample of items" * human.is_sample
    people = f"the human row ({figure})"
    ours, theirs = (metric.sort_key(row.ranking_value(metric.name)) for row in (best, human))
    if ours == theirs:
        return f"the best score equals {people}"
    side = "ahead of" if ours < theirs else "behind"
    return f"the best score is {_gap(best, human, metric)} {side} {people}"


def _gap(one: Row, other: Row, metric: Metric) -> str:
    written = metric.format(abs((one.values[metric.name] or 0) - (other.values[metric.name] or 0)))
    return f"less than {written[:-1]}1" if written == metric.format(0) else written
