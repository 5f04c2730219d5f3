from typing import Any

from django.apps.registry import Apps
from django.db import migrations


def record_viewings(apps: Apps, _: object) -> None:
    viewing = apps.get_model("competitions", "GoldViewing")
    people: Any = apps.get_model("studies", "Person").objects.filter(
        user__isnull=False, study__kind__in=["errors", "validation"]
    )
    viewing.objects.bulk_create(
        viewing(user_id=user, split_id=split, was_hidden=was_hidden)
        for user, split, was_hidden in people.values_list(
            "user", "study__phase__split", "joined_with_hidden_gold"
        )
    )


class Migration(migrations.Migration):
    dependencies = [("competitions", "0002_gold_viewings"), ("studies", "0001_initial")]

    operations = [
        migrations.RunPython(record_viewings),
        migrations.RemoveField(model_name="person", name="joined_with_hidden_gold"),
    ]
