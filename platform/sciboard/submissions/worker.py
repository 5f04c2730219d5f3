"""What a scoring process does when it is woken: empty its lane, then get ready for the next upload."""

import logging
import time
import traceback

from django.conf import settings
from django.db import Error as DatabaseError

from sciboard.competitions.gold import load_gold
from sciboard.competitions.models import GoldVersion
from sciboard.paths import cache_dir
from sciboard.submissions import leases
from sciboard.submissions.evaluating import evaluate
from sciboard.submissions.heartbeat import Heartbeat, percent_of
from sciboard.submissions.models import Evaluation, Lane
from sciboard.submissions.scheduling import reconcile, unprepared_gold
from scoring import GradingContext, ModelUnavailable
from scoring.benchmark import Progress
from scoring.metrics.bertscore import load_model

logger = logging.getLogger(__name__)

_MODEL_RETRY_SECONDS = 30


class _UploadWaiting(Exception):
    """Ends work that nobody is waiting for."""


class LaneWorker:
    def __init__(self, lane: str) -> None:
        self.lane = lane
        self.heartbeat = Heartbeat(lane)
        self._has_model = lane != Lane.MODEL
        self._next_model_try = 0.0
        self._logged_tenth = -1

    def work(self) -> None:
        while leases.queue_of(self.lane).exists() or unprepared_gold(self.lane):
            if not self._get_model():
                return
            if evaluation := leases.claim(self.lane):
                self._run(evaluation)
            elif versions := unprepared_gold(self.lane):
                self._prepare(versions[0])

    def _run(self, evaluation: Evaluation) -> None:
        split = evaluation.submission.phase.split
        try:
            if evaluation.signature != split.benchmark.signature:
                # Queued by another version of the grader. Its replacement takes the work.
                reconcile(split)
                evaluation.delete()
                return
            with self.heartbeat.holding(evaluation):
                result = evaluate(evaluation, _context(self.heartbeat.report_progress))
                stored = leases.finish(evaluation, *result)
            logger.debug("%s %s", evaluation, "is scored" if stored else "went to another worker")
        except (SystemExit, KeyboardInterrupt):
            leases.hand_back(evaluation)
            raise
        except Exception as error:
            logger.exception("%s failed in attempt %d", evaluation, evaluation.attempts)
            leases.record_failure(evaluation, cause="".join(traceback.format_exception_only(error)).strip())

    def _prepare(self, version: GoldVersion) -> None:
        """Only saves time later, so it is marked as done first: a crash here must not repeat."""
        benchmark = version.split.benchmark
        row = GoldVersion.objects.filter(pk=version.pk)
        row.update(prepared_for=benchmark.signature)
        try:
            benchmark.prepare(load_gold(version), _context(self._give_way))
        except (_UploadWaiting, DatabaseError):
            row.update(prepared_for="")

    def _give_way(self, step: str, done: int, total: int) -> None:
        if leases.queue_of(self.lane).exists():
            raise _UploadWaiting

    def _get_model(self) -> bool:
        """Without the model, evaluations stay in line and their pages say why."""
        if not self._has_model and time.monotonic() >= self._next_model_try:
            try:
                self.heartbeat.report_delay("Loading the BERTScore model")
                load_model(self._report_download)
            except ModelUnavailable as reason:
                logger.error("Evaluations are waiting for the model. %s", reason)
                self.heartbeat.report_delay(f"Waiting for the BERTScore model. {reason}")
                self._next_model_try = time.monotonic() + _MODEL_RETRY_SECONDS
            else:
                self.heartbeat.report_delay("")
                self._has_model = True
        return self._has_model

    def _report_download(self, step: str, done: int, total: int) -> None:
        percent = percent_of(done, total)
        self.heartbeat.report_delay(step, percent)
        if percent // 10 != self._logged_tenth:
            self._logged_tenth = percent // 10
            logger.info("%s: %d%%", step, percent)


def _context(progress: Progress) -> GradingContext:
    engine = settings.BERTSCORE_ENGINE
    return GradingContext(progress=progress, cache_dir=cache_dir(), engine=engine)  # type: ignore[arg-type]
