import uuid

import django.core.validators
import django.db.models.deletion
import django.utils.timezone
from django.conf import settings
from django.db import migrations, models

import sciboard.competitions.models.data


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="GoldVersion",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("number", models.PositiveIntegerField()),
                ("items_file", models.CharField(max_length=100)),
                ("item_count", models.PositiveIntegerField()),
                ("sha256", models.CharField(max_length=64)),
                ("note", models.TextField(blank=True)),
                ("warnings", models.JSONField(default=list)),
                ("prepared_for", models.TextField(blank=True)),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
            ],
            options={
                "ordering": ["pk"],
            },
        ),
        migrations.CreateModel(
            name="Competition",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("slug", models.SlugField(unique=True)),
                ("title", models.CharField(max_length=200)),
                (
                    "summary",
                    models.CharField(
                        blank=True, help_text="What the task is, in a sentence or two.", max_length=400
                    ),
                ),
                ("description", models.TextField(blank=True, help_text="The front page, in Markdown.")),
                (
                    "terms",
                    models.TextField(
                        blank=True, help_text="What every member of a team accepts, in Markdown."
                    ),
                ),
                (
                    "visibility",
                    models.CharField(
                        choices=[
                            ("draft", "Draft: only organizers see it"),
                            ("unlisted", "Unlisted: anyone with the link sees it"),
                            ("listed", "Listed on the home page"),
                        ],
                        default="draft",
                        max_length=10,
                    ),
                ),
                (
                    "registration",
                    models.CharField(
                        choices=[
                            ("open", "Open to anyone"),
                            ("approved", "An organizer approves each team"),
                            ("allow_list", "Only listed addresses and domains"),
                        ],
                        default="open",
                        max_length=10,
                    ),
                ),
                ("allow_list", models.TextField(blank=True, help_text="One address or domain on each line.")),
                (
                    "is_sample",
                    models.BooleanField(default=False, help_text="Its data and teams are made up."),
                ),
                ("revision", models.UUIDField(default=uuid.uuid4, editable=False)),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now, editable=False)),
                (
                    "organizers",
                    models.ManyToManyField(blank=True, related_name="organized", to=settings.AUTH_USER_MODEL),
                ),
            ],
            options={
                "ordering": ["pk"],
            },
        ),
        migrations.CreateModel(
            name="AuditEntry",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("at", models.DateTimeField(default=django.utils.timezone.now)),
                ("action", models.TextField()),
                ("changes", models.JSONField(default=dict)),
                (
                    "actor",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "competition",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="audit_log",
                        to="competitions.competition",
                    ),
                ),
            ],
            options={
                "verbose_name_plural": "audit entries",
                "ordering": ["-pk"],
            },
        ),
        migrations.CreateModel(
            name="Announcement",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("title", models.CharField(max_length=200)),
                ("body", models.TextField(blank=True, help_text="In Markdown.")),
                ("posted_at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "competition",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="announcements",
                        to="competitions.competition",
                    ),
                ),
            ],
            options={
                "ordering": ["-posted_at", "-pk"],
            },
        ),
        migrations.CreateModel(
            name="Split",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.SlugField()),
                ("signature", models.TextField(editable=False)),
                ("gold_is_public", models.BooleanField(default=False)),
                ("gives_optional_inputs", models.BooleanField(default=False)),
                (
                    "seed",
                    models.CharField(
                        default=sciboard.competitions.models.data.random_key, editable=False, max_length=32
                    ),
                ),
                (
                    "gold",
                    models.ForeignKey(
                        editable=False,
                        null=True,
                        on_delete=django.db.models.deletion.RESTRICT,
                        related_name="+",
                        to="competitions.goldversion",
                    ),
                ),
                (
                    "pending_gold",
                    models.ForeignKey(
                        editable=False,
                        null=True,
                        on_delete=django.db.models.deletion.RESTRICT,
                        related_name="+",
                        to="competitions.goldversion",
                    ),
                ),
            ],
            options={
                "ordering": ["pk"],
            },
        ),
        migrations.AddField(
            model_name="goldversion",
            name="split",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE,
                related_name="gold_versions",
                to="competitions.split",
            ),
        ),
        migrations.CreateModel(
            name="Track",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("slug", models.SlugField()),
                ("benchmark_name", models.CharField(max_length=100)),
                ("benchmark_options", models.JSONField(blank=True, default=dict)),
                (
                    "competition",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="tracks",
                        to="competitions.competition",
                    ),
                ),
            ],
            options={
                "ordering": ["pk"],
            },
        ),
        migrations.AddField(
            model_name="split",
            name="track",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE, related_name="splits", to="competitions.track"
            ),
        ),
        migrations.CreateModel(
            name="Page",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("slug", models.SlugField()),
                ("title", models.CharField(max_length=200)),
                ("body", models.TextField(blank=True, help_text="In Markdown.")),
                (
                    "position",
                    models.PositiveSmallIntegerField(default=0, help_text="Lower numbers come first."),
                ),
                (
                    "competition",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="pages",
                        to="competitions.competition",
                    ),
                ),
            ],
            options={
                "ordering": ["position", "pk"],
                "constraints": [models.UniqueConstraint(fields=("competition", "slug"), name="unique_page")],
            },
        ),
        migrations.CreateModel(
            name="Phase",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("slug", models.SlugField()),
                ("title", models.CharField(max_length=200)),
                (
                    "is_archived",
                    models.BooleanField(default=False, help_text="Published results, with no uploads."),
                ),
                ("opens_at", models.DateTimeField(blank=True, null=True)),
                ("closes_at", models.DateTimeField(blank=True, null=True)),
                (
                    "time_zone",
                    models.CharField(
                        default="UTC", help_text="A quota day starts at midnight here.", max_length=64
                    ),
                ),
                ("daily_quota", models.PositiveIntegerField(blank=True, null=True)),
                ("total_quota", models.PositiveIntegerField(blank=True, null=True)),
                (
                    "allows_partial",
                    models.BooleanField(default=False, help_text="Missing items count as wrong."),
                ),
                (
                    "feedback",
                    models.CharField(
                        choices=[
                            ("public", "Live and public"),
                            ("own", "Each team sees its own scores"),
                            ("blind", "Blind: teams learn only that a file is valid"),
                        ],
                        default="public",
                        max_length=10,
                    ),
                ),
                ("reveal_at", models.DateTimeField(blank=True, null=True)),
                (
                    "selection",
                    models.CharField(
                        choices=[
                            ("best", "The team's best run"),
                            ("latest", "The team's latest run"),
                            ("primary", "The run that the team picks"),
                        ],
                        default="best",
                        max_length=10,
                    ),
                ),
                (
                    "public_percent",
                    models.PositiveSmallIntegerField(
                        blank=True,
                        null=True,
                        validators=[
                            django.core.validators.MinValueValidator(1),
                            django.core.validators.MaxValueValidator(99),
                        ],
                    ),
                ),
                ("ranking_metric", models.CharField(max_length=100)),
                ("shown_breakdowns", models.JSONField(blank=True, default=list)),
                (
                    "competition",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="phases",
                        to="competitions.competition",
                    ),
                ),
                (
                    "split",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.RESTRICT,
                        related_name="phases",
                        to="competitions.split",
                    ),
                ),
            ],
            options={
                "ordering": ["pk"],
                "constraints": [models.UniqueConstraint(fields=("competition", "slug"), name="unique_phase")],
            },
        ),
        migrations.CreateModel(
            name="Image",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.TextField()),
                ("alias", models.CharField(max_length=40, unique=True)),
                ("file", models.CharField(max_length=100)),
                ("content_type", models.CharField(max_length=20)),
                ("width", models.PositiveIntegerField()),
                ("height", models.PositiveIntegerField()),
                (
                    "split",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="images",
                        to="competitions.split",
                    ),
                ),
            ],
            options={
                "constraints": [models.UniqueConstraint(fields=("split", "name"), name="unique_image")],
            },
        ),
        migrations.AddConstraint(
            model_name="goldversion",
            constraint=models.UniqueConstraint(fields=("split", "number"), name="unique_gold_version"),
        ),
        migrations.AddConstraint(
            model_name="track",
            constraint=models.UniqueConstraint(fields=("competition", "slug"), name="unique_track"),
        ),
        migrations.AddConstraint(
            model_name="split",
            constraint=models.UniqueConstraint(fields=("track", "name"), name="unique_split"),
        ),
    ]
