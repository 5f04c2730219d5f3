from django.db import migrations, models

#: Every resample that is stored so far was drawn with it, and later runs are paired with those.
_SEED_OF_0_1_0 = 20250731


class Migration(migrations.Migration):
    dependencies = [("competitions", "0003_queue_revision")]

    operations = [
        migrations.AddField(
            model_name="split",
            name="bootstrap_seed",
            field=models.BigIntegerField(default=_SEED_OF_0_1_0, editable=False, null=True),
            preserve_default=False,
        ),
    ]
