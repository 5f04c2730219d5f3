from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("submissions", "0008_fact_sheets"),
    ]

    operations = [
        migrations.AddField(
            model_name="evaluation",
            name="early_scores",
            field=models.JSONField(null=True),
        ),
        migrations.AddField(
            model_name="evaluation",
            name="seconds_spent",
            field=models.FloatField(db_default=0, default=0),
        ),
        migrations.AddField(
            model_name="submission",
            name="had_early_metrics",
            field=models.BooleanField(db_default=False, default=False),
        ),
        migrations.AddField(
            model_name="submission",
            name="text_size",
            field=models.PositiveBigIntegerField(null=True),
        ),
    ]
