"""Choosing the fields that are read, and reading a stored file by the same ones."""

import io
import json
import shlex
import zipfile
from contextlib import chdir
from pathlib import Path

import pytest
from click.testing import CliRunner
from django.urls import reverse

from leaderboard.exports.archive import write_archive
from sciboard.bundles.exporting import write_bundle
from sciboard.bundles.importing import import_bundle
from sciboard.cli import main
from sciboard.competitions.gold import current_gold
from sciboard.competitions.gold_edits import Edit
from sciboard.submissions import corrections
from sciboard.submissions.field_choice import FieldChoice
from sciboard.submissions.intake import submit
from sciboard.submissions.models import Submission
from sciboard.submissions.references import add_scored_reference
from tests.sample_files import FILES
from tests.support.builders import (
    api_url,
    board_rows,
    client_of,
    fresh,
    make_organizer,
    make_phase,
    make_team,
    member_of,
    upload_of,
    work,
)

pytestmark = pytest.mark.django_db
#: `mine` has all ten right, and `prediction` none.
RUN = ("id,prediction,mine\n" + "".join(f"q{n},B,A\n" for n in range(10))).encode()
MINE = FieldChoice(prediction_field="mine")


def post(client, url, content=RUN, **fields):
    return client.post(url, {"file": io.BytesIO(content), **fields})


def accuracies(phase):
    work()
    return [row["metrics"]["accuracy"] for row in board_rows(phase)]


def test_other_fields_make_a_new_run_and_the_same_ones_a_repeat():
    phase = make_phase()
    client, url = client_of(member_of(make_team(phase, "Alpha"))), api_url(phase, "submissions")
    sent = [
        post(client, url, prediction_field=name).json() for name in ("", "prediction", "mine", "Mine", "")
    ]
    assert [(one["number"], one["prediction_field"]) for one in sent] == [
        (1, "prediction"),
        (1, "prediction"),
        (2, "mine"),
        (2, "mine"),
        (3, "prediction"),
    ]
    assert accuracies(phase) == [1]
    refused = post(client, url, id_field="nr")
    assert refused.status_code == 422 and "no field 'nr'" in refused.json()["detail"]
    assert post(client, api_url(phase, "check"), prediction_field="mine").json()["prediction_field"] == "mine"


def test_the_upload_page_takes_the_choice():
    phase = make_phase()
    client = client_of(member_of(make_team(phase, "Alpha")))
    url = reverse("upload", args=[phase.competition.slug, phase.slug])
    assert "<code>mine</code>" in post(client, url, prediction_field="mine", check="").text
    post(client, url, prediction_field="mine")
    assert accuracies(phase) == [1]


def test_the_organizers_form_takes_it_too():
    phase = make_phase()
    url = reverse("organize_scored_row", args=[phase.competition.slug, phase.slug])
    post(client_of(make_organizer(phase)), url, name="Mine", kind="baseline", prediction_field="mine")
    assert accuracies(phase) == [1]


def test_a_shuffled_run_is_matched_by_question_on_the_site():
    phase = make_phase(gold=(FILES / "made_up/gold.jsonl").read_bytes())
    content = (FILES / "tools/evalscope_shuffled_predictions.jsonl").read_bytes()
    sent = post(client_of(member_of(make_team(phase, "Alpha"))), api_url(phase, "submissions"), content)
    assert sent.json()["id_field"] == "(question)"
    assert accuracies(phase) == [0.75]


def test_an_item_that_a_correction_brings_back_is_read_from_the_chosen_field():
    def publish(version):
        work()
        corrections.publish(version=version, actor=None)

    phase = make_phase()
    whole = current_gold(phase.split)
    publish(corrections.propose_edits(split=phase.split, edits={"q9": Edit(drop=True)}, note="n", actor=None))
    submit(phase=fresh(phase), team=make_team(phase, "Alpha"), upload=upload_of(RUN, fields=MINE))
    work()
    publish(corrections.propose_gold(split=fresh(phase.split), gold=whole, note="n", actor=None))
    assert accuracies(phase) == [1]


def test_a_bundle_and_an_archive_keep_the_choice(tmp_path):
    phase = make_phase()
    add_scored_reference(phase=phase, name="Mine", kind="baseline", upload=upload_of(RUN, fields=MINE))
    write_bundle(competition=phase.competition, target=tmp_path / "bundle")
    copy = import_bundle(source=tmp_path / "bundle", actor=None, slug="copy").competition
    assert Submission.objects.get(phase__competition=copy).answer_field == "mine"

    work()
    write_archive(competition=phase.competition, target=tmp_path / "archive.zip")
    with zipfile.ZipFile(tmp_path / "archive.zip") as archive, chdir(tmp_path):
        archive.extractall()
        [run] = json.loads(Path("manifest.json").read_text())["runs"]
        again = CliRunner().invoke(main, shlex.split(run["command"])[1:])
    assert json.loads(again.stdout)["metrics"] == {"accuracy": 1}
