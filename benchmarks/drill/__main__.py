"""Deadline night on loopback: uploads arrive while the site is broken on purpose, and nothing may be lost.

    python -m benchmarks.drill {embedded,postgresql} [--short] [--seed 1]

The method is in docs/reliability.md.
"""

import argparse
import os
import sys
import tempfile
from contextlib import ExitStack
from pathlib import Path

from sciboard.cli.site import local_site
from tests.support import marked_grader
from tests.support.servers import Postgres, Redis, running
from tests.support.site import Site


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("stack", choices=["embedded", "postgresql"])
    parser.add_argument("--short", action="store_true", help="40 uploads from 10 teams, and a short lease")
    parser.add_argument("--seed", type=int, default=1)
    arguments = parser.parse_args()
    with ExitStack() as stack:
        site = Site(Path(stack.enter_context(tempfile.TemporaryDirectory())), DATABASE_URL="", REDIS_URL="")
        site.environment["SCIBOARD_LEASE_SECONDS"] = "4" if arguments.short else "15"
        postgres = redis = None
        if arguments.stack == "postgresql":
            postgres, redis = stack.enter_context(running(Postgres)), stack.enter_context(running(Redis))
            site.environment |= {"DATABASE_URL": postgres.new_database(), "REDIS_URL": redis.url}
        holds = marked_grader.install(site)
        sys.path.append(str(holds))
        os.environ.update(site.environment, DJANGO_SETTINGS_MODULE="sciboard.settings")
        stack.callback(site.stop)
        stack.enter_context(local_site())
        # It imports models, which need Django to be ready.
        from benchmarks.drill.night import run_night

        teams, seconds = (10, 30) if arguments.short else (50, 60)
        problems = ["The drill did not end."]
        try:
            problems = run_night(
                site, holds, postgres, redis, teams=teams, seconds=seconds, seed=arguments.seed
            )
        finally:
            if problems and site.process:
                print(site.log[-8000:], file=sys.stderr)
    print("\n".join(problems) or "Every check holds.")
    return bool(problems)


if __name__ == "__main__":
    sys.exit(main())
