from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("competitions", "0004_bootstrap_seed")]

    operations = [
        migrations.RemoveConstraint(model_name="goldversion", name="unique_gold_version"),
        migrations.AddField(
            model_name="goldversion", name="is_discarded", field=models.BooleanField(default=False)
        ),
        migrations.AddConstraint(
            model_name="goldversion",
            constraint=models.UniqueConstraint(
                condition=models.Q(("is_discarded", False)),
                fields=("split", "number"),
                name="unique_gold_version",
            ),
        ),
    ]
