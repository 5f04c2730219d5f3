"""Each team's score beside its accuracy. A team has lines of its own, so that no two labels can meet."""

from leaderboard.charts.drawing import TEAMS_DRAWN, TEXT_HEIGHT, Chart, Medium, Stroke, Tile
from leaderboard.ranking_comparison import RankedTwice, RankingComparison

_LEFT, _RIGHT = 1, 99
#: In a file the bars stand beside the names, so that the chart fits a page.
_NAMES_IN_A_FILE = 48
_GAP = 3
_PALE, _DARK = 0.18, 0.45


def accuracy_chart(comparison: RankingComparison, medium: Medium) -> Chart:
    ranking, accuracy, teams = comparison.ranking, comparison.accuracy, comparison.teams
    named = (comparison.reversal.upper, comparison.reversal.lower) if comparison.reversal else ()
    chart = Chart(
        title=f"{ranking.label_with_direction} against {accuracy.label}",
        finding=comparison.sentence,
        caption="Teams are in the board’s order. Bars start at zero. An arrow counts the places that a team "
        f"would move if {accuracy.label} ranked." + (" The two teams named are darker." if named else ""),
        table=[["Team", ranking.label, "Rank", accuracy.label, f"Rank by {accuracy.label}"]]
        + [
            [
                one.name,
                ranking.format(one.score),
                str(one.rank),
                accuracy.format(one.accuracy),
                str(one.accuracy_rank),
            ]
            for one in teams
        ],
        height=0,
    )
    drawn = [one for at, one in enumerate(teams) if not medium.is_file or at < TEAMS_DRAWN or one in named]
    start = _LEFT + _NAMES_IN_A_FILE * medium.is_file
    width = (_RIGHT - start) / 2 - 1
    lefts, room = (start, start + width + 2), medium.pixels(width - 1)
    chart.height = _GAP + max(
        chart.write(x, _GAP, medium.lines(metric.label, room))
        for x, metric in zip(lefts, (ranking, accuracy), strict=True)
    )
    full_bars = max(1, *(abs(team.score) for team in teams)), 1
    names_room = medium.pixels((start - 1 if medium.is_file else _RIGHT) - _LEFT)
    for team in drawn:
        chart.strokes.append(Stroke(_LEFT, chart.height, _RIGHT, chart.height, "grid"))
        top = chart.height + _GAP
        ends = [chart.write(_LEFT, top, medium.lines(team.name, names_room, team.rank))]
        figures = ranking.format(team.score), f"{accuracy.format(team.accuracy)}, {_move(team)}"
        y, shade = top if medium.is_file else ends[0] + _GAP, _DARK if team in named else _PALE
        for x, value, full, figure in zip(
            lefts, (team.score, team.accuracy), full_bars, figures, strict=True
        ):
            chart.tiles.append(Tile(x, y, round(width * abs(value) / full, 2), TEXT_HEIGHT + 1, shade))
            ends.append(chart.write(x + 1, y, medium.lines(figure, room)))
        chart.height = max(ends) + _GAP
    if len(drawn) < len(teams):
        chart.height = (
            chart.write(_LEFT, chart.height + _GAP, [f"{len(drawn)} of {len(teams):,} teams"]) + _GAP
        )
    return chart


def _move(team: RankedTwice) -> str:
    gain = team.rank - team.accuracy_rank
    return f"rank {team.accuracy_rank}" + (f" {'↑' if gain > 0 else '↓'}{abs(gain)}" if gain else "")
