from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("jobs", "0001_initial"),
        ("submissions", "0003_leave_the_queue_to_jobs"),
    ]

    operations = [
        migrations.CreateModel(
            name="Worker",
            fields=[
                ("name", models.CharField(max_length=300, primary_key=True, serialize=False)),
                (
                    "lane",
                    models.CharField(
                        choices=[
                            ("quick", "Quick scoring"),
                            ("model", "BERTScore"),
                            ("general", "Imports, downloads and mail"),
                        ],
                        max_length=10,
                    ),
                ),
                ("seen_at", models.DateTimeField()),
                ("is_busy", models.BooleanField(default=False)),
                ("delay", models.TextField(blank=True)),
                ("percent", models.PositiveSmallIntegerField(null=True)),
            ],
            options={
                "db_table": "submissions_worker",
            },
        ),
    ]
