"""Reading a file of verdicts for a split's pool."""

from collections import defaultdict
from pathlib import Path
from typing import BinaryIO

from django.conf import settings

from scoring import Benchmark, Gold
from scoring.reading.verdicts import VerdictFile, read_verdicts
from scoring.verdicts import Pool


def read_for_pool(benchmark: Benchmark, source: Path | BinaryIO, gold: Gold) -> VerdictFile:
    """A pool has one verdict of a judge on a case. Where the file has more, their majority is that one."""
    read = read_verdicts(benchmark, source, gold, limits=settings.LIMITS)
    by_judge = defaultdict(list)
    for verdict in read.verdicts:
        by_judge[verdict.case, verdict.by].append(verdict)
    settled = (Pool(own).deciding(case) for (case, _), own in by_judge.items())
    return VerdictFile(tuple(filter(None, settled)), read.warnings)
