"""Rows that the sample sites lack, through the migrations that move them."""

import shutil
import sqlite3
from contextlib import closing

from tests.upgrades.generate import RELEASES

_A_STUDY_OF_0_1_0 = """
INSERT INTO studies_study (id, competition_id, phase_id, kind, title, guidelines, is_closed, categories, seed,
  overlap_percent, overlap_people, error_types)
VALUES (1, 1, 1, 'validation', 'Sample', '', 0, '[]', 1, 0, 2, '[]'),
  (2, 1, 1, 'human', 'Sample', '', 0, '[]', 1, 0, 2, '[]');
INSERT INTO studies_person (study_id, number, email, key, has_joined, user_id, is_removed, figures_shown,
  joined_with_hidden_gold)
VALUES (1, 1, '', 'a', 1, 1, 1, '[]', 1), (1, 2, '', 'b', 0, NULL, 0, '[]', 0),
  (2, 1, '', 'c', 1, 2, 0, '[]', 0);
UPDATE submissions_evaluation SET status = 'failed', attempts = 3, cause = 'MemoryError' WHERE id = 1;
"""


def test_the_queue_and_who_saw_gold_carry_over_from_0_1_0(make_site):
    site = make_site()
    shutil.copytree(RELEASES / "0.1.0/data", site.data)
    with closing(sqlite3.connect(site.data / "sciboard.sqlite3")) as database:
        database.executescript(_A_STUDY_OF_0_1_0)
        turns = database.execute("SELECT id, turn FROM submissions_evaluation").fetchall()
        site.run("manage", "migrate")
        joined = "FROM submissions_evaluation e JOIN jobs_job j ON j.id = e.job_id ORDER BY e.id"
        assert database.execute(f"SELECT e.id, turn {joined}").fetchall() == sorted(turns)
        assert database.execute(f"SELECT state, attempts, cause {joined}").fetchall() == [
            ("failed", 3, "MemoryError"),
            *[("done", 1, "")] * 3,
            *[("queued", 0, "")] * 2,
        ]
        viewings = "SELECT user_id, split_id, was_hidden FROM competitions_goldviewing"
        assert database.execute(viewings).fetchall() == [(1, 1, 1)]
        assert database.execute("SELECT phase_id, split_id FROM studies_study").fetchall() == [(1, 1)] * 2
