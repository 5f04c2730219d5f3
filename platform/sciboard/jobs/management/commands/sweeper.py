from django.core.management.base import BaseCommand

from sciboard.jobs.sweeper import sweep_forever


class Command(BaseCommand):
    help = "Requeue lost jobs until stopped. `sciboard serve` and `sciboard worker` run this."
    requires_system_checks = []

    def handle(self, *args: object, **options: object) -> None:
        sweep_forever()
