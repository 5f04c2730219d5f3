"""What must hold afterwards. Each check yields its breaches, and expects only what the uploads imply."""

import math
from collections import Counter

from django.core.files.storage import default_storage

from benchmarks.drill.teams import QUOTA
from sciboard.submissions.models import Evaluation, Score, Submission
from tests.support.marked_grader import ITEMS

LONGEST_RECOVERY_SECONDS = 60


def answers(uploads, deadline):
    """Each refusal had its reason, and nothing got in that should not have."""
    own = Submission.objects.filter(team__name__in={upload.team for upload in uploads})
    used = Counter(own.values_list("team__name", flat=True))
    yield from (f"{team} has {count} submissions." for team, count in used.items() if count > QUOTA)
    if late := own.filter(received_at__gt=deadline).count():
        yield f"{late} late uploads were taken."
    for upload in uploads:
        justified = {202: True, 429: used[upload.team] == QUOTA, 403: upload.answered_at > deadline}
        if not justified.get(upload.answers[-1]):
            yield f"{upload.mark} was answered with {upload.answers}."


def stored(uploads):
    if strangers := Submission.objects.exclude(sha256__in=[upload.sha256 for upload in uploads]).count():
        yield f"{strangers} submissions match no upload."
    for upload in uploads:
        found = list(Submission.objects.filter(sha256=upload.sha256))
        if upload.submission_id:
            is_right = [one.pk for one in found] == [upload.submission_id]
        else:
            # It may have got in with a request whose answer was lost.
            is_right = len(found) <= (len(upload.answers) > 1)
        if not is_right:
            yield f"{upload.mark} got {upload.answers}, and is stored {len(found)} times."
        for submission in found:
            yield from _scored_once(upload, submission)


def board(rows, uploads):
    kept = set(Submission.objects.values_list("sha256", flat=True))
    ascending = sorted(uploads, key=lambda upload: upload.right)
    best = {upload.team: upload.right for upload in ascending if upload.sha256 in kept}
    expected = sorted(
        (1 + sum(other > right for other in best.values()), team, right / ITEMS)
        for team, right in best.items()
    )
    shown = sorted((row["rank"], row["name"], row["metrics"]["accuracy"]) for row in rows)
    if shown != expected:
        yield f"The board differs in {set(shown) ^ set(expected)}."


def recoveries(strikes):
    for strike in strikes:
        for upload in (strike.victim, strike.follower):
            if (seconds := seconds_to_score(strike, upload)) > LONGEST_RECOVERY_SECONDS:
                yield f"{strike.name}: {upload.mark} got {upload.answers}, and took {seconds:.0f} s."


def seconds_to_score(strike, upload):
    scored = Evaluation.objects.scored().filter(submission=upload.submission_id).first()
    return (scored.job.finished_at - strike.at).total_seconds() if scored else math.inf


def _scored_once(upload, submission):
    statuses = [evaluation.status for evaluation in submission.evaluations.all()]
    metrics = list(Score.objects.filter(evaluation__submission=submission).values_list("metrics", flat=True))
    if (statuses, metrics, submission.charge) != (["scored"], [{"accuracy": upload.right / ITEMS}], "quota"):
        yield f"{upload.mark} has {upload.right} right, and got {statuses}, {metrics}, {submission.charge}."
    with default_storage.open(submission.file) as file:
        if file.read() != upload.content:
            yield f"The stored file of {upload.mark} differs."
