import json

import pytest
from django.contrib.auth.models import AnonymousUser

from leaderboard.rules import slice_rule
from tests.support.builders import make_organizer, make_phase


@pytest.mark.django_db
@pytest.mark.parametrize(
    ("sizes", "shown"),
    [
        ((30, 50), [30, 50]),
        ((29, 1, 30, 50), [30, 50]),
        # The total less the other two would give away the score of the 29.
        ((29, 30, 50), [50]),
        ((1, 50), []),
    ],
)
def test_no_score_of_under_30_hidden_items_is_shown_or_follows_from_those_that_are(sizes, shown):
    domains = [f"domain {number}" for number, size in enumerate(sizes) for _ in range(size)]
    gold = json.dumps([{"answer": "A", "domain": domain} for domain in domains]).encode()
    phase = make_phase(gold=gold, shown_breakdowns=["domain"])
    rule = slice_rule(AnonymousUser(), phase)
    assert [size for size in sizes if rule.allows("domain", size)] == shown
    assert not rule.allows("figure_type", 50)
    assert slice_rule(make_organizer(phase), phase).allows("domain", 1)
