"""A competition with one of everything, whose secrets are words that can be searched for."""

import io
import json
import zipfile

import numpy as np
from django.test import Client
from PIL import Image

from sciboard.accounts.models import User
from sciboard.bundles.jobs import bundle_download
from sciboard.competitions.creation import create_open_competition, read_split
from sciboard.competitions.gold import current_gold
from sciboard.competitions.gold_edits import Edit
from sciboard.competitions.images import add_images
from sciboard.competitions.models import OverallBoard, Phase, Split
from sciboard.competitions.parts import positions_in
from sciboard.competitions.pictures import add_picture, read_picture
from sciboard.competitions.split_files import FILES
from sciboard.data_releases.editing import save_attachment
from sciboard.data_releases.models import Attachment
from sciboard.jobs.downloads import order
from sciboard.jobs.models import Job
from sciboard.studies.people import invite
from sciboard.submissions.corrections import propose_edits
from sciboard.submissions.intake import submit
from sciboard.submissions.models import Evaluation, ItemResults, Score
from sciboard.submissions.references import add_scored_reference
from sciboard.teams.membership import add_member
from scoring import ItemScores, get_benchmark
from tests.support.builders import (
    client_of,
    fresh,
    make_organizer,
    make_phase,
    make_team,
    make_user,
    upload_of,
    work,
)
from tests.support.pictures import png_bytes
from tests.support.studies import make_study

ITEMS = 160
GOLD_WORD = "goldsecret"
TEAM_WORD = "teamsecret"
_OPTIONS = {"breakdowns": "topic,undeclared"}


class World:
    def __init__(self, hide=lambda records: records, metrics="exact_match", **phase_fields):
        """`hide` makes other gold from the usual records. With BERTScore in `metrics`, all runs wait."""
        self.phase = phase = _competition(hide, _OPTIONS | {"metrics": metrics}, phase_fields)
        competition = phase.competition
        OverallBoard.objects.create(competition=competition, mean="score").phases.add(phase)
        self.team, rival = make_team(phase, "Alpha"), make_team(phase, "Beta")
        teammate = make_user()
        add_member(team=self.team, user=teammate)
        self.runs = [self._send(self.team, f"{TEAM_WORD}-{run}") for run in range(2)]
        rival_run = self._send(rival, "a guess")
        reference = add_scored_reference(phase=phase, name="People", kind="human", upload=_upload("no idea"))
        propose_edits(split=phase.split, edits={"q0": Edit(answers=(f"{GOLD_WORD}-new",))}, actor=None)
        work()

        organizers = [make_organizer(phase), make_organizer(make_phase("other"))]
        User.objects.filter(pk__in=[user.pk for user in organizers]).update(can_create_competitions=True)
        self.clients = {
            "visitor": Client(),
            "rival": client_of(rival.memberships.get().user),
            "teammate": client_of(teammate),
            "organizer": client_of(organizers[0]),
            "other organizer": client_of(organizers[1]),
        }
        study, [person] = make_study(phase, "human", organizers[:1], sample_figures=1)
        [invited] = invite(study=study, addresses=[], links=1, actor=None)
        invitation = self.team.invitations.create(expires_at="2100-01-01T00:00Z")
        kit = Attachment(competition=competition)
        save_attachment(attachment=kit, content=io.BytesIO(b"A kit"), name="kit.txt", actor=None)
        image = read_picture(io.BytesIO(png_bytes()), "plot.png")
        picture = add_picture(competition=competition, image=image, name="plot.png", actor=None)
        bundle = order(bundle_download(fresh(competition)), owner=organizers[0])
        # Built now, or their checksums would appear on the Data page between two walks.
        for file in FILES.values():
            order(file.download(fresh(phase.split)), owner=None)
        work()
        #: By a route's parameter, or by the word before it in the address.
        self.ids = {
            "slug": competition.slug,
            "phase": phase.slug,
            "phase_slug": phase.slug,
            "page_slug": "rules",
            "alias": phase.split.images.get().alias,
            "invitations/key": invitation.key,
            "announcements": competition.announcements.create(title="News", body="Hello").pk,
            "failures": Evaluation.objects.first().pk,
            "file_name": "inputs.json",
            "files": kit.pk,
            "files/name": kit.name,
            "questions": competition.questions.create(text="Your country?").pk,
            "sheet": "submissions",
            "invitations": invitation.pk,
            "items": person.assignments.first().pk,
            "jobs/key": bundle.key,
            "join/key": invited.key,
            "kind": "validation",
            "people": person.pk,
            "studies": study.pk,
            "members": self.team.memberships.first().pk,
            "organizers": organizers[0].pk,
            "pages": competition.pages.create(slug="rules", title="Rules", body="Be fair").pk,
            "pictures": picture.pk,
            "picture_name": picture.name,
            "colour": "aa3300",
            "chart": "scores",
            "fact": "model",
            "suffix": "json",
            "runs": self.runs[0].pk,
            "rival_run": rival_run.pk,
            "rows": reference.pk,
            "splits": phase.split_id,
            "submissions": self.runs[0].pk,
            "teams": self.team.pk,
            "tokens": teammate.tokens.get().pk,
            "tracks": phase.split.track_id,
        }

    def _send(self, team, answer):
        return submit(phase=fresh(self.phase), team=team, upload=_upload(answer))

    def regrade(self, monkeypatch, *, part, runs=None):
        """Score again as if the gold of this part were different for these runs. Nothing else changes."""
        changing = positions_in(part, self.phase, current_gold(self.phase.split))
        for evaluation in Evaluation.objects.all():
            correct = _drawn_verdicts(0, evaluation.submission_id)
            if runs is None or evaluation.submission in runs:
                correct[changing] = _drawn_verdicts(1, evaluation.submission_id)[changing]
            benchmark = self.phase.benchmark
            scores = ItemScores(dict.fromkeys((*benchmark.item_metrics, benchmark.correctness), correct))
            monkeypatch.setattr(type(benchmark), "grade", lambda *_, scores=scores: scores)
            Score.objects.filter(evaluation=evaluation).delete()
            ItemResults.objects.filter(evaluation=evaluation).delete()
            Job.objects.filter(evaluation=evaluation).update(state="queued", attempts=0)
            work()

    def raise_early_metrics(self, part):
        """Of the team's runs. Nothing else changes."""
        for evaluation in Evaluation.objects.filter(submission__in=self.runs):
            evaluation.early_scores[part]["metrics"]["exact_match"] += 0.1
            evaluation.save()


def _drawn_verdicts(seed, submission_id):
    """Which of a team's runs is the better one depends on the seed too."""
    ease = 0.2 + 0.6 * ((seed + submission_id) % 2)
    return (np.random.default_rng([seed, submission_id]).random(ITEMS) < ease).astype(float)


def _competition(hide, options, phase_fields):
    records = [
        {
            "id": f"q{n}",
            "question": f"Question {n}?",
            "image": f"{GOLD_WORD}.png",
            "answer": f"{GOLD_WORD}-{n}",
        }
        | {
            "topic": "rare" if n < 5 else "usual" if n < 100 else "other",
            "note": GOLD_WORD,
            "undeclared": f"kind {n % 2}",
        }
        for n in range(ITEMS)
    ]
    records = hide(records)
    gold = read_split(get_benchmark("custom", options), io.BytesIO(json.dumps(records).encode()))
    [phase] = create_open_competition(
        slug="task",
        title="A task",
        benchmark_name="custom",
        options=options,
        golds={"test": gold},
        terms="Be fair",
    )
    # Random on a real site.
    Split.objects.filter(pk=phase.split_id).update(seed="0" * 32)
    Phase.objects.filter(pk=phase.pk).update(shown_breakdowns=["topic"], **phase_fields)
    images = io.BytesIO()
    with zipfile.ZipFile(images, "w") as archive, archive.open(records[0]["image"], "w") as file:
        Image.new("RGB", (600, 40)).save(file, "PNG", icc_profile=records[0]["note"].encode())
    add_images(split=phase.split, source=images)
    return fresh(phase)


def _upload(answer):
    return upload_of(json.dumps({f"q{n}": answer for n in range(ITEMS)}).encode())
