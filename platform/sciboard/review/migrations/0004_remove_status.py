from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [("review", "0003_statuses_to_decisions")]

    operations = [migrations.RemoveField(model_name="proposal", name="status")]
