"""What a scoring process does: empty its lane, then get ready for the next upload."""

import logging
import threading
import time
import traceback

from django.conf import settings
from django.db import Error as DatabaseError
from django.db import close_old_connections
from django.utils import timezone

from sciboard.competitions.gold import load_gold
from sciboard.competitions.models import GoldVersion
from sciboard.config.outages import outage_of
from sciboard.config.paths import cache_dir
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
#: How long work waits if no message announces it.
_LOOK_SECONDS = 1.0


class _UploadWaiting(Exception):
    """Ends work that nobody is waiting for."""


class LaneWorker:
    def __init__(self, lane: str) -> None:
        self.lane = lane
        self.heartbeat = Heartbeat(lane)
        self._has_model = lane != Lane.MODEL
        self._next_model_try = 0.0
        self._logged_tenth = -1
        self._woken = threading.Event()
        self._is_stopping = False
        self._claimed: Evaluation | None = None

    def start(self) -> None:
        """Scoring has a thread of its own, so that it goes on whatever happens to the broker or the pool."""
        self.heartbeat.start()
        threading.Thread(target=self._work_forever, name="scoring", daemon=True).start()

    def wake(self) -> None:
        self._woken.set()

    def stop(self) -> None:
        self._is_stopping = True
        if evaluation := self._claimed:
            leases.hand_back(evaluation)

    def work(self) -> None:
        if interrupted := self._claimed:
            # Behind those who are waiting now, in case the outage touches only this one's files.
            leases.hand_back(interrupted, turn=timezone.now())
            self._claimed = None
        while leases.queue_of(self.lane).exists() or unprepared_gold(self.lane):
            if not self._get_model() or self._is_stopping:
                return
            if evaluation := leases.claim(self.lane):
                self._claimed = evaluation
                self._attempt(evaluation)
                self._claimed = None
            elif versions := unprepared_gold(self.lane):
                self._prepare(versions[0])

    def _work_forever(self) -> None:
        while True:
            self._woken.clear()
            try:
                close_old_connections()
                self.work()
                if self._has_model:
                    self.heartbeat.report_delay("")
            except BaseException as error:
                if outage := outage_of(error):
                    logger.warning("%s, so scoring waits: %s", outage.value, error)
                    self.heartbeat.report_delay(outage.value)
                else:
                    logger.exception("The %s lane met an error", self.lane)
            self._woken.wait(_LOOK_SECONDS)

    def _attempt(self, evaluation: Evaluation) -> None:
        try:
            self._score(evaluation)
        except BaseException as error:
            # Signals reach only the main thread, so even a SystemExit is the grader's doing.
            if outage_of(error):
                raise
            logger.exception("%s failed in attempt %d", evaluation, evaluation.attempts)
            leases.record_failure(evaluation, cause="".join(traceback.format_exception_only(error)).strip())

    def _score(self, evaluation: Evaluation) -> None:
        split = evaluation.submission.phase.split
        if evaluation.signature != split.benchmark.signature:
            # Queued by another version of the grader. Its replacement takes the work.
            reconcile(split)
            evaluation.delete()
            return
        with self.heartbeat.holding(evaluation):
            result = evaluate(evaluation, _context(self.heartbeat.report_progress))
            stored = leases.finish(evaluation, *result)
        logger.debug("%s %s", evaluation, "is scored" if stored else "went to another worker")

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
