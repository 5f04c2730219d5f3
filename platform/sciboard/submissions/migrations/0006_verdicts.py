from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("submissions", "0005_keep_removed_rows"),
    ]

    operations = [
        migrations.AddField(
            model_name="score",
            name="verdict_sources",
            field=models.JSONField(null=True),
        ),
    ]
