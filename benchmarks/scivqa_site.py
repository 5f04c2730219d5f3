"""What the scripts that upload SciVQA runs share: the files, a site to send them to, and its teams."""

import io
import json
import os
import random
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import count
from pathlib import Path

from benchmarks.bertscore import SCIVQA, count_tokens, unseen_answers
from sciboard.cli.site import local_site
from scoring import Predictions, read_gold, read_predictions
from tests.support.site import Site, eventually

SLUG = "scivqa"
#: In each file, so many items get another item's answer: a pair to score, but no text to embed.
_MISPLACED = 100

Answers = dict[str, str]


class Runs:
    """Files that differ from the paper's baseline by texts that no cache has seen."""

    def __init__(self, data: Path, limit: int | None) -> None:
        records = json.loads((data / "test_2025-07-03_09-01.json").read_bytes())[:limit]
        self.gold_file = json.dumps(records).encode()
        self.gold = read_gold(SCIVQA, io.BytesIO(self.gold_file))
        self.baseline, self.human = (
            {item: texts[0] for item, texts in read_predictions(SCIVQA, file, self.gold.ids).answers.items()}
            for file in (data / "baseline_predictions.csv", data / "human_predictions.csv")
        )
        self._phrases = self._unseen(self.baseline)
        self._chance = random.Random(1)
        self._serial = count(1)

    def ordinary(self, tokens: int) -> Answers:
        """With about so many new tokens, in answers such as the baseline's after a number."""
        items, usual = self._shuffled_ids(), list(self.baseline.values())
        answers = self.baseline | {item: self._chance.choice(usual) for item in items[-_MISPLACED:]}
        usual_tokens = 1.5 + count_tokens(self._phrases) / len(self._phrases)
        for item in items[: round(tokens / usual_tokens)]:
            answers[item] = f"{next(self._serial)} {self._chance.choice(self._phrases)}"
        return answers

    def wordy(self, text_bytes: int) -> Answers:
        """Each answer comes with a reason, in words from the figure's caption and the question."""
        answers = {}
        for item in self.gold.items:
            words = f"{self.baseline[item.id]}, as {item.fields['question']} {item.fields['caption']} " * 50
            text = f"{next(self._serial)} {words}".encode()[: text_bytes // len(self.gold.items)]
            answers[item.id] = text.decode(errors="ignore")
        return answers

    def new_tokens(self, *runs: Answers, seen: Answers) -> int:
        return count_tokens(
            sorted({text for run in runs for text in self._unseen(run)} - {*self._unseen(seen)})
        )

    def _unseen(self, answers: Answers) -> list[str]:
        return unseen_answers(self.gold, Predictions({item: (text,) for item, text in answers.items()}))

    def _shuffled_ids(self) -> list[str]:
        return self._chance.sample(self.gold.ids, len(self.gold.ids))


@contextmanager
def in_charge_of(site: Site) -> Iterator[None]:
    """This process uses the site's database too."""
    os.environ.update(site.environment, DJANGO_SETTINGS_MODULE="sciboard.settings")
    try:
        with local_site():
            yield
    finally:
        site.stop()


def open_competition(runs: Runs, slug: str, teams: int) -> list[str]:
    """Returns a token for each team."""
    from sciboard.accounts.tokens import issue_token
    from tests.support.builders import make_phase, make_team, member_of

    phase = make_phase(slug, benchmark="scivqa", gold=runs.gold_file)
    members = [member_of(make_team(phase, f"Sample team {number}")) for number in range(teams)]
    return [issue_token(user=member, label="benchmark") for member in members]


def send(site: Site, token: str, answers: Answers, slug: str = SLUG) -> int:
    content = json.dumps([{"instance_id": item, "answer_pred": text} for item, text in answers.items()])
    return site.upload(slug, token, content.encode()).raise_for_status().json()["id"]


def wait_until_idle() -> None:
    from sciboard.jobs.models import Job

    eventually(lambda: not Job.objects.unfinished().exists(), 3600)
    assert not (failed := Job.objects.filter(state=Job.State.FAILED)), failed[0].cause
