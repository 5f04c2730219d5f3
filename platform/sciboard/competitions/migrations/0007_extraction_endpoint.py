from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("competitions", "0006_verdicts"),
    ]

    operations = [
        migrations.AddField(
            model_name="phase",
            name="extraction_endpoint",
            field=models.CharField(blank=True, db_default="", default="", max_length=50),
        ),
    ]
