"""Proposals as 0.1.0 stored them. Version 2 of its sample site changed the answer of q0 from A to B."""

import json
import shutil
import sqlite3
from contextlib import closing

from tests.upgrades.generate import RELEASES

_STUDY = """
INSERT INTO studies_study (id, competition_id, phase_id, kind, title, guidelines, is_closed, categories, seed,
  overlap_percent, overlap_people, error_types)
VALUES (1, 1, 1, 'validation', 'Sample', '', 0, '[]', 1, 0, 2, '[]');
INSERT INTO studies_assignment (id, study_id, item_id, figure, reading, judgment, judged_at, version)
VALUES (1, 1, 'q3', '', 0, '{"answers": ["C"], "fields": {}, "comment": ""}', '2020-01-02', 1),
  (2, 1, 'q4', '', 0, '{"answers": [], "fields": {}, "comment": ""}', '2020-01-02', 2);
"""
_PROPOSAL = """
INSERT INTO review_proposal (split_id, origin, comment, created_at, source_key, item_id, status, answers,
  added_answer, fields)
VALUES (1, 'Sample', '', '2020-01-01', ?, ?, ?, ?, ?, ?)
"""
_SHOW = """
import json
from sciboard.competitions.models import Split
from sciboard.review.queue import item_reviews, stored_proposals
split = Split.objects.get(pk=1)
print(json.dumps({
    state.proposal.source_key: [state.status, state.proposal.proposed_answers, review.planned.answers]
    for review in item_reviews(split, stored_proposals(split)) for state in review.states
}))
"""
#: By source: the item, status, answers and added answer. The gold of q1 to q6 is D, D, B, B, B, C.
_STORED = {
    "published": ("q0", "sent", ["B"], ""),
    "overruled": ("q0", "sent", ["C"], ""),
    "discarded": ("q1", "sent", None, "A"),
    "dismissed": ("q2", "dismissed", ["A"], ""),
    "study:1": ("q3", "accepted", ["D"], ""),
    "study:2": ("q4", "accepted", ["A"], ""),
    "open": ("q5", "open", ["A"], ""),
    "one": ("q6", "accepted", ["A"], ""),
    "another": ("q6", "accepted", ["B"], ""),
}


def test_each_proposal_keeps_its_words_and_its_decision(make_site):
    site = make_site()
    shutil.copytree(RELEASES / "0.1.0/data", site.data)
    with closing(sqlite3.connect(site.data / "sciboard.sqlite3")) as database, database:
        database.executescript(_STUDY)
        for source, (item_id, status, answers, added) in _STORED.items():
            database.execute(
                _PROPOSAL, [source, item_id, status, answers and json.dumps(answers), added, "{}"]
            )
    site.run("manage", "migrate")
    assert json.loads(site.run("manage", "shell", "--no-imports", "--command", _SHOW).stdout) == {
        "published": ["gold", ["B"], ["B"]],
        "overruled": ["conflict", ["C"], ["B"]],
        "discarded": ["accepted", ["A"], ["D", "A"]],
        "dismissed": ["dismissed", ["A"], ["D"]],
        "study:1": ["accepted", ["C"], ["D"]],
        "study:2": ["conflict", ["A"], ["B"]],
        "open": ["open", ["A"], ["B"]],
        "one": ["conflict", ["A"], ["C"]],
        "another": ["conflict", ["B"], ["C"]],
    }
