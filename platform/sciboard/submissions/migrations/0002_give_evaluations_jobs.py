from typing import Any

import django.db.models.deletion
from django.apps.registry import Apps
from django.db import migrations, models

_COPIED = ("lane", "turn", "cause", "created_at", "started_at", "finished_at")
_AT_ONCE = 500


def make_jobs(apps: Apps, _: object) -> None:
    """The workers are stopped for an upgrade, so what was running goes back to its place in line."""
    job: Any = apps.get_model("jobs", "Job")
    evaluation: Any = apps.get_model("submissions", "Evaluation")
    last = 0
    while rows := list(
        evaluation.objects.filter(pk__gt=last).select_related("submission").order_by("pk")[:_AT_ONCE]
    ):
        jobs = job.objects.bulk_create(
            job(
                kind="score_run",
                arguments={"needs_bertscore": row.lane == "model"},
                title="Scoring a run",
                state={"scored": "done", "failed": "failed"}.get(row.status, "queued"),
                priority=2 if row.is_rescoring else 1,
                sender=f"team:{row.submission.team_id or 0}",
                attempts=max(0, row.attempts - (row.status == "running")),
                error=row.cause if row.status == "failed" else "",
                **{name: getattr(row, name) for name in _COPIED},
            )
            for row in rows
        )
        for row, made in zip(rows, jobs, strict=True):
            row.job = made
        evaluation.objects.bulk_update(rows, ["job"])
        last = rows[-1].pk


class Migration(migrations.Migration):
    dependencies = [("jobs", "0001_initial"), ("submissions", "0001_initial")]

    operations = [
        migrations.AddField(
            model_name="evaluation",
            name="job",
            field=models.OneToOneField(
                null=True,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="evaluation",
                to="jobs.job",
            ),
        ),
        migrations.RunPython(make_jobs),
    ]
