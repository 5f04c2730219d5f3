from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("submissions", "0006_verdicts"),
    ]

    operations = [
        migrations.AddField(
            model_name="submission",
            name="extraction_file",
            field=models.CharField(blank=True, db_default="", default="", max_length=100),
        ),
    ]
