from django.apps.registry import Apps
from django.db import migrations


def keep_unlisted(apps: Apps, _: object) -> None:
    """Public gold without a phase had no download, and gets none until an organizer says so."""
    phases = apps.get_model("competitions", "Phase").objects.filter(is_archived=False)
    public = apps.get_model("competitions", "Split").objects.filter(gold_is_public=True)
    for split in public.exclude(pk__in=phases.values("split")):
        apps.get_model("data_releases", "SplitRelease").objects.create(split=split, is_listed=False)


class Migration(migrations.Migration):
    dependencies = [("data_releases", "0001_initial")]
    operations = [migrations.RunPython(keep_unlisted, migrations.RunPython.noop)]
