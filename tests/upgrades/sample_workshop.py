"""A second sample competition, with what releases store from 0.2.0 on. `main` prints what it shows."""

import io
import json

from django.db import transaction
from django.test import Client
from django.urls import reverse
from PIL import Image

from sciboard.competitions.creation import create_split
from sciboard.competitions.models import OverallBoard, Phase
from sciboard.competitions.pictures import add_picture, read_picture
from sciboard.config.storage import new_files
from sciboard.data_releases.editing import save_attachment
from sciboard.data_releases.models import Attachment
from sciboard.drafting.figure_sets import stored_figures
from sciboard.drafting.models import Figure
from sciboard.submissions.fact_questions import Question, set_questions
from sciboard.verdicts.pool import pool_of
from scoring.benchmark import no_progress
from tests.support.builders import board_rows, make_phase, make_team, member_of, send, work
from tests.support.drafting import sample_figures
from tests.support.verdicts import judge, publish_pool
from tests.upgrades.observe import settle

#: The team has seven of ten answers right, and a verdict accepts one more.
SHOWN = {
    "run": ["Sample run", {"compute": "small"}, 0.7, 0.8],
    "verdicts": [["q8", True, "person:Sample judge"]],
    "registration": [["Your country?", "Sample land"]],
    "attachment": "A sample kit",
    "picture": [30, 20],
    "overall": 200,
    "figures": [["chart-1.png", True], ["missing.png", False]],
}


def build():
    phase = make_phase("workshop")
    competition, team = phase.competition, make_team(phase, "Sample team")
    compute = Question("compute", "Compute", ["small", "large"], is_on_board=True)
    set_questions(competition=competition, questions=[compute], actor=None)
    question = competition.questions.create(text="Your country?")
    team.answers.create(question=question, text="Sample land", given_by=member_of(team))
    run = send(phase, team, 7)
    type(run).objects.filter(pk=run.pk).update(name="Sample run", facts={"compute": "small"})
    work()
    judge(phase, "B", "q8", by="person:Sample judge")
    publish_pool(phase)
    OverallBoard.objects.create(competition=competition).phases.add(phase)

    kit = Attachment(competition=competition)
    save_attachment(attachment=kit, content=io.BytesIO(b"A sample kit"), name="kit.txt", actor=None)
    Image.new("RGB", (30, 20)).save(logo := io.BytesIO(), "PNG")
    logo.seek(0)
    add_picture(competition=competition, image=read_picture(logo, "logo.png"), name="logo.png", actor=None)

    figures = sample_figures(1)
    figures.add("missing.png", None)
    with new_files() as files, transaction.atomic():
        stored = stored_figures(io.BytesIO(figures.table), io.BytesIO(figures.archive), files, no_progress)
        stored.save(create_split(track=phase.split.track, name="figures", version=None, actor=None))
    work()


def main():
    phase = settle(Phase.objects.get(competition__slug="workshop"))
    competition, visitor = phase.competition, Client(headers={"Host": "localhost"})
    [row] = board_rows(phase, visitor)
    picture = visitor.get(reverse("picture", args=["workshop", "logo.png"])).getvalue()
    shown = {
        "run": [row["run_name"], row["facts"], row["metrics"]["accuracy"], row["metrics"]["judged_accuracy"]],
        "verdicts": [[one.case.item_id, one.is_correct, one.by] for one in pool_of(phase.split).verdicts],
        "registration": list(competition.questions.values_list("text", "answers__text")),
        "attachment": visitor.get(competition.attachments.get().get_absolute_url()).getvalue().decode(),
        "picture": Image.open(io.BytesIO(picture)).size,
        "overall": visitor.get(competition.overall_board.get_absolute_url()).status_code,
        "figures": [[figure.name, bool(figure.image)] for figure in Figure.objects.all()],
    }
    print(json.dumps(shown))
