import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("studies", "0002_record_gold_viewings"),
        ("submissions", "0005_keep_removed_rows"),
    ]

    operations = [
        migrations.AddField(
            model_name="study",
            name="order",
            field=models.CharField(
                blank=True,
                choices=[
                    ("random", "A seeded random sample"),
                    ("ranking", "Those that could change the ranking first"),
                ],
                max_length=10,
            ),
        ),
        migrations.AddField(
            model_name="study",
            name="part",
            field=models.CharField(
                choices=[
                    ("all", "all items"),
                    ("public", "the public part"),
                    ("private", "the private part"),
                ],
                default="all",
                max_length=10,
            ),
        ),
        migrations.AddField(
            model_name="study",
            name="pool_name",
            field=models.CharField(blank=True, max_length=8),
        ),
        migrations.AddField(
            model_name="study",
            name="sample_items",
            field=models.PositiveIntegerField(null=True),
        ),
        migrations.AlterField(
            model_name="study",
            name="kind",
            field=models.CharField(
                choices=[
                    ("human", "Human performance"),
                    ("errors", "Error analysis"),
                    ("validation", "Gold validation"),
                    ("answers", "Answer judging"),
                ],
                max_length=10,
            ),
        ),
        migrations.CreateModel(
            name="GatheredAnswer",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("number", models.PositiveIntegerField()),
                ("item_id", models.TextField()),
                ("gold_key", models.CharField(max_length=20)),
                ("text", models.TextField()),
                ("is_accepted_by_rules", models.BooleanField()),
                ("is_accepted_by_model", models.BooleanField(null=True)),
                ("was_shown", models.BooleanField(default=False)),
                (
                    "study",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="answers",
                        to="studies.study",
                    ),
                ),
            ],
            options={
                "ordering": ["pk"],
            },
        ),
        migrations.AddField(
            model_name="assignment",
            name="answer",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="+",
                to="studies.gatheredanswer",
            ),
        ),
        migrations.CreateModel(
            name="GatheredRun",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("items", models.PositiveIntegerField()),
                ("answered", models.PositiveIntegerField()),
                ("right", models.FloatField()),
                ("answers", models.JSONField()),
                (
                    "study",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="runs", to="studies.study"
                    ),
                ),
                (
                    "submission",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="submissions.submission",
                    ),
                ),
            ],
            options={
                "ordering": ["pk"],
            },
        ),
    ]
