from typing import Any

from django.apps.registry import Apps
from django.db import migrations
from django.db.models import OuterRef, Subquery


def fill_splits(apps: Apps, _: object) -> None:
    phases: Any = apps.get_model("competitions", "Phase").objects.filter(pk=OuterRef("phase"))
    apps.get_model("studies", "Study").objects.update(split=Subquery(phases.values("split")))


class Migration(migrations.Migration):
    """On its own, since PostgreSQL alters no table whose rows changed in the same transaction."""

    dependencies = [("studies", "0004_figure_validation")]

    operations = [migrations.RunPython(fill_splits, migrations.RunPython.noop)]
