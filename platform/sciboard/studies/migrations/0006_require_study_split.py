from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("studies", "0005_fill_study_split")]

    operations = [
        migrations.AlterField(
            model_name="study",
            name="split",
            field=models.ForeignKey(
                on_delete=models.RESTRICT, related_name="studies", to="competitions.split"
            ),
        )
    ]
