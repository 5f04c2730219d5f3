import django.db.models.deletion
from django.db import migrations, models

_NOW_ON_THE_JOB = (
    "status lane turn attempts lease lease_until step percent created_at started_at finished_at error cause"
)


class Migration(migrations.Migration):
    dependencies = [("submissions", "0002_give_evaluations_jobs")]

    operations = [
        migrations.RemoveIndex(model_name="evaluation", name="queue_order"),
        *(migrations.RemoveField(model_name="evaluation", name=name) for name in _NOW_ON_THE_JOB.split()),
        migrations.AlterField(
            model_name="evaluation",
            name="job",
            field=models.OneToOneField(
                on_delete=django.db.models.deletion.CASCADE, related_name="evaluation", to="jobs.job"
            ),
        ),
        # It holds only heartbeats. The jobs app makes the table again, under the same name.
        migrations.DeleteModel(name="Worker"),
    ]
