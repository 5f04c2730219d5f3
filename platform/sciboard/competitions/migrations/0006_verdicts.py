from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("competitions", "0005_discarded_gold"),
    ]

    operations = [
        migrations.AddField(
            model_name="goldversion",
            name="verdicts_digest",
            field=models.CharField(blank=True, max_length=64),
        ),
        migrations.AddField(
            model_name="goldversion",
            name="verdicts_file",
            field=models.CharField(blank=True, max_length=100),
        ),
        migrations.AddField(
            model_name="split",
            name="verdicts_digest",
            field=models.CharField(blank=True, editable=False, max_length=64),
        ),
    ]
