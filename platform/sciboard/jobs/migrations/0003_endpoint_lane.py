from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("jobs", "0002_workers"),
    ]

    operations = [
        migrations.AlterField(
            model_name="job",
            name="lane",
            field=models.CharField(
                choices=[
                    ("quick", "Quick scoring"),
                    ("model", "BERTScore"),
                    ("general", "Imports, downloads and mail"),
                    ("endpoint", "Requests to models"),
                ],
                max_length=10,
            ),
        ),
        migrations.AlterField(
            model_name="worker",
            name="lane",
            field=models.CharField(
                choices=[
                    ("quick", "Quick scoring"),
                    ("model", "BERTScore"),
                    ("general", "Imports, downloads and mail"),
                    ("endpoint", "Requests to models"),
                ],
                max_length=10,
            ),
        ),
    ]
