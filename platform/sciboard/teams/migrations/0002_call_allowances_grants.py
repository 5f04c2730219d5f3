import django.db.models.deletion
from django.db import migrations, models

_CASCADE = django.db.models.deletion.CASCADE


class Migration(migrations.Migration):
    dependencies = [("teams", "0001_initial")]

    # Only names in the code change. The table stays as it is.
    operations = [
        migrations.SeparateDatabaseAndState(
            state_operations=[
                migrations.AlterModelTable("allowance", "teams_allowance"),
                migrations.RenameModel("Allowance", "Grant"),
                migrations.AlterField(
                    "grant", "team", models.ForeignKey("teams.team", _CASCADE, related_name="grants")
                ),
                migrations.AlterField(
                    "grant", "phase", models.ForeignKey("competitions.phase", _CASCADE, related_name="grants")
                ),
            ]
        )
    ]
