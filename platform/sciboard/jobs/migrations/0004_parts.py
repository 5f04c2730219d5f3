import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("jobs", "0003_endpoint_lane"),
    ]

    operations = [
        migrations.AddField(
            model_name="job",
            name="whole",
            field=models.ForeignKey(
                null=True, on_delete=django.db.models.deletion.CASCADE, related_name="parts", to="jobs.job"
            ),
        ),
        migrations.CreateModel(
            name="PartData",
            fields=[
                (
                    "job",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="+",
                        serialize=False,
                        to="jobs.job",
                    ),
                ),
                ("data", models.BinaryField()),
            ],
        ),
    ]
