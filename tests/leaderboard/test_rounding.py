import pytest
from django.template import Context, Template
from django.urls import reverse

from leaderboard.exports.board_sheets import board_sheet
from leaderboard.exports.formats import FORMATS
from leaderboard.standings import board_shown_to
from tests.support.builders import fresh, gold_bytes, make_organizer, make_phase, make_team, send, work
from tests.support.pages import phase_page


@pytest.mark.django_db
def test_pages_gaps_and_tables_round_a_half_up(client):
    phase = make_phase(gold=gold_bytes(400))
    # 84.25% and 72%, which are 12.25 apart.
    first, second = (send(phase, make_team(phase, f"T{right}"), right, items=400) for right in (337, 288))
    work()
    phase = fresh(phase)
    sheet = board_sheet(phase, board_shown_to(make_organizer(phase), phase))
    comparison = phase_page("compare", phase, a=first.pk, b=second.pk).text
    texts = [comparison, phase_page("board", phase).text, client.get(reverse("run", args=[first.pk])).text]

    assert all("84.3" in text for text in (*texts, FORMATS["tex"].write(sheet), FORMATS["md"].write(sheet)))
    assert "+12.3" in comparison
    assert ",0.8425," in FORMATS["csv"].write(sheet)


def test_shares_in_templates_round_a_half_up():
    template = Template("{% percent 1 8 %} {% percent 0.145 %} {{ alpha|rounded:3 }}")
    assert template.render(Context({"alpha": 0.1235})) == "13% 15% 0.124"
