"""Each team's score beside its accuracy. A team has lines of its own, so that no two labels can meet."""

from leaderboard.charts.drawing import LINE_HEIGHT, Chart, Label, Stroke, Tile, shortened
from leaderboard.ranking_comparison import RankedTwice, RankingComparison

_LEFTS, _BAR_WIDTH = (1, 51), 48
_BAR_HEIGHT, _TEAM_HEIGHT = 16, 42
_NAME_LETTERS, _HEADING_LETTERS = 46, 22
_PALE, _DARK = 0.18, 0.45


def accuracy_chart(comparison: RankingComparison) -> Chart:
    ranking, accuracy, teams = comparison.ranking, comparison.accuracy, comparison.teams
    named = (comparison.reversal.upper, comparison.reversal.lower) if comparison.reversal else ()
    chart = Chart(
        title=f"{ranking.label_with_direction} against {accuracy.label}",
        finding=comparison.sentence,
        caption="All teams, in the board’s order. Bars start at zero. An arrow counts the places that a team "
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
        height=LINE_HEIGHT + len(teams) * _TEAM_HEIGHT,
    )
    for x, metric in zip(_LEFTS, (ranking, accuracy), strict=True):
        chart.labels.append(Label(x, LINE_HEIGHT / 2, shortened(metric.label, _HEADING_LETTERS), "start"))
    full_bars = max(1, *(abs(team.score) for team in teams)), 1
    for place, team in enumerate(teams):
        top = LINE_HEIGHT + place * _TEAM_HEIGHT
        chart.strokes.append(Stroke(_LEFTS[0], top, _LEFTS[1] + _BAR_WIDTH, top, "grid"))
        name = shortened(f"{team.rank}. {team.name}", _NAME_LETTERS)
        chart.labels.append(Label(_LEFTS[0], top + LINE_HEIGHT / 2, name, "start"))
        figures = ranking.format(team.score), f"{accuracy.format(team.accuracy)}, {_move(team)}"
        y, shade = top + LINE_HEIGHT, _DARK if team in named else _PALE
        for x, value, full, figure in zip(
            _LEFTS, (team.score, team.accuracy), full_bars, figures, strict=True
        ):
            chart.tiles.append(Tile(x, y, round(_BAR_WIDTH * abs(value) / full, 2), _BAR_HEIGHT, shade))
            chart.labels.append(Label(x + 1, y + _BAR_HEIGHT / 2, figure, "start"))
    return chart


def _move(team: RankedTwice) -> str:
    gain = team.rank - team.accuracy_rank
    return f"rank {team.accuracy_rank}" + (f" {'↑' if gain > 0 else '↓'}{abs(gain)}" if gain else "")
