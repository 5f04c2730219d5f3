"""The competition, and teams that upload to it as a patient client does."""

import hashlib
import time
from dataclasses import dataclass, field
from datetime import datetime

import httpx
from django.utils import timezone

from sciboard.accounts.tokens import issue_token
from tests.support.builders import make_team, member_of
from tests.support.marked_grader import marked_file

SLUG = "night"
QUOTA = 3
_PATIENCE_SECONDS = 90


@dataclass(kw_only=True)
class Upload:
    team: str
    token: str
    right: int
    mark: str
    #: The status of each answer, or None where the connection broke.
    answers: list[int | None] = field(default_factory=list)
    submission_id: int | None = None
    answered_at: datetime | None = None

    @property
    def content(self):
        return marked_file(self.right, self.mark)

    @property
    def sha256(self):
        return hashlib.sha256(self.content).hexdigest()

    def send(self, site):
        """Again and again, until the site gives a verdict."""
        give_up = time.monotonic() + _PATIENCE_SECONDS
        while time.monotonic() < give_up:
            try:
                response = site.upload(SLUG, self.token, self.content)
            except httpx.TransportError:
                self.answers.append(None)
            else:
                self.answers.append(response.status_code)
                if response.status_code == 202:
                    self.submission_id = response.json()["id"]
            if self.answers[-1] not in {None, 503}:
                break
            time.sleep(0.5)
        self.answered_at = timezone.now()


def enrol(phase, name, draw, *, uploads):
    """A new team's uploads. Each has a mark of its own, so that no two share a result."""
    token = issue_token(user=member_of(make_team(phase, name)), label="drill")
    marks = (f"{name}-{n}".replace(" ", "-") for n in range(uploads))
    return [Upload(team=name, token=token, right=draw.randrange(40, 100), mark=mark) for mark in marks]


def send_in_turn(site, uploads, moments):
    for upload, moment in zip(uploads, moments, strict=True):
        sleep_until(moment)
        upload.send(site)


def sleep_until(moment):
    time.sleep(max(0, (moment - timezone.now()).total_seconds()))
