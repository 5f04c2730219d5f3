import uuid

from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("competitions", "0002_gold_viewings")]

    operations = [
        migrations.AddField(
            model_name="competition",
            name="queue_revision",
            field=models.UUIDField(default=uuid.uuid4, editable=False),
        ),
    ]
