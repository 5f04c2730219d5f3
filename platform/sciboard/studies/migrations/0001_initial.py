import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models

import sciboard.teams.models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("competitions", "0001_initial"),
        ("submissions", "0001_initial"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="Study",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "kind",
                    models.CharField(
                        choices=[
                            ("human", "Human performance"),
                            ("errors", "Error analysis"),
                            ("validation", "Gold validation"),
                        ],
                        max_length=10,
                    ),
                ),
                ("title", models.CharField(max_length=80)),
                ("guidelines", models.TextField(blank=True)),
                ("is_closed", models.BooleanField(default=False)),
                ("categories", models.JSONField(default=list)),
                ("sample_figures", models.PositiveIntegerField(null=True)),
                ("seed", models.PositiveIntegerField(default=1)),
                ("overlap_percent", models.PositiveSmallIntegerField(default=0)),
                ("overlap_people", models.PositiveSmallIntegerField(default=2)),
                ("error_types", models.JSONField(default=list)),
                (
                    "competition",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="studies",
                        to="competitions.competition",
                    ),
                ),
                (
                    "gold",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.RESTRICT,
                        related_name="+",
                        to="competitions.goldversion",
                    ),
                ),
                (
                    "phase",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.RESTRICT,
                        related_name="studies",
                        to="competitions.phase",
                    ),
                ),
                (
                    "row",
                    models.OneToOneField(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to="submissions.referencerow",
                    ),
                ),
                (
                    "run",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.RESTRICT,
                        related_name="studies",
                        to="submissions.submission",
                    ),
                ),
            ],
            options={
                "ordering": ["pk"],
            },
        ),
        migrations.CreateModel(
            name="Person",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("number", models.PositiveIntegerField()),
                ("email", models.EmailField(blank=True, max_length=254)),
                (
                    "key",
                    models.CharField(
                        default=sciboard.teams.models.new_invitation_key, max_length=32, unique=True
                    ),
                ),
                ("has_joined", models.BooleanField(default=False)),
                ("is_removed", models.BooleanField(default=False)),
                ("figures_shown", models.JSONField(default=list)),
                ("joined_with_hidden_gold", models.BooleanField(default=False)),
                (
                    "user",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="study_places",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "study",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="people", to="studies.study"
                    ),
                ),
            ],
            options={
                "ordering": ["pk"],
            },
        ),
        migrations.CreateModel(
            name="Assignment",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("item_id", models.TextField()),
                ("figure", models.TextField()),
                ("reading", models.PositiveSmallIntegerField()),
                ("judgment", models.JSONField(default=dict)),
                ("judged_at", models.DateTimeField(null=True)),
                ("version", models.PositiveIntegerField(default=0)),
                (
                    "person",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="assignments",
                        to="studies.person",
                    ),
                ),
                (
                    "study",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="assignments",
                        to="studies.study",
                    ),
                ),
            ],
            options={
                "ordering": ["pk"],
            },
        ),
        migrations.AddConstraint(
            model_name="person",
            constraint=models.UniqueConstraint(fields=("study", "user"), name="one_place_each"),
        ),
    ]
