"""The files and the command with which a run of an archive is scored again."""

import json
import shlex
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import PurePosixPath
from typing import Any

from django.utils.text import slugify

from sciboard.competitions.fixed_verdicts import load_verdicts
from sciboard.competitions.gold import load_gold
from sciboard.competitions.inputs import gold_record
from sciboard.competitions.models import GoldVersion, Part, Phase
from sciboard.config.storage import is_damaged, load_bytes
from sciboard.errors import DamagedFile
from sciboard.spreadsheets import item_scores_csv
from sciboard.submissions.models import Evaluation, Score, Submission
from sciboard.submissions.samples import is_sampled, scored_positions
from sciboard.submissions.stored import load_item_scores
from scoring.benchmarks.options import resolve_options
from scoring.means import with_means
from scoring.reading.verdicts import as_file
from scoring.verdicts import signature_with

#: How to get each file's content, by its path. Contents are read one at a time, as the zip is written.
Files = dict[str, Callable[[], bytes]]


@dataclass(frozen=True)
class ArchivedRun:
    phase: Phase
    name: str
    score: Score

    @property
    def evaluation(self) -> Evaluation:
        return self.score.evaluation

    @property
    def is_damaged(self) -> bool:
        try:
            load_gold(self.evaluation.gold)
            load_verdicts(self.evaluation.gold, self.phase.benchmark)
        except DamagedFile:
            return True
        submission = self.evaluation.submission
        is_read = is_sampled(submission)
        return is_damaged(submission.file, submission.sha256) or (
            is_read and is_damaged(submission.predictions_file)
        )

    def add_to(self, files: Files) -> dict[str, Any]:
        """Add its files, and return its entry in the manifest."""
        phase, evaluation = self.phase, self.evaluation
        submission, gold = evaluation.submission, evaluation.gold
        # Shared, so that no run asks the database for its own.
        submission.phase = phase
        gold_folder = f"gold/{phase.split.track.slug}/{phase.split.name}/v{gold.number}"
        stem = f"{submission.pk}-{slugify(self.name)[:40] or 'run'}"
        # The rest of an uploaded file's name is the team's own business.
        suffix = slugify(PurePosixPath(submission.file_name).suffix)[:10] or "txt"
        paths = {
            "gold": f"{gold_folder}.json",
            "predictions": f"phases/{phase.slug}/predictions/{stem}.{suffix}",
            "item_scores": f"phases/{phase.slug}/item-scores/{stem}-{evaluation.pk}.csv",
        }
        files[paths["gold"]] = partial(_gold_file, phase, gold)
        files[paths["predictions"]] = partial(load_bytes, submission.file, submission.sha256)
        files[paths["item_scores"]] = self._item_scores
        if gold.verdicts_digest:
            paths["verdicts"] = f"{gold_folder}-verdicts.jsonl"
            files[paths["verdicts"]] = lambda: as_file(load_verdicts(gold, phase.benchmark).verdicts)
        sample = f"{stem}-sample-" if is_sampled(submission) else ""
        if sample or self.score.part != Part.ALL:
            paths["only"] = f"phases/{phase.slug}/{sample}{self.score.part}-ids-v{gold.number}.txt"
            files[paths["only"]] = partial(_ids_file, submission, gold, Part(self.score.part))
        return {
            "phase": phase.slug,
            "name": self.name,
            "submission": submission.pk,
            "gold_version": gold.number,
            "signature": signature_with(evaluation.signature, gold.verdicts_digest),
            "part": self.score.part,
            "items": self.score.items,
            "metrics": self.score.metrics,
            "intervals": self.score.intervals,
            "files": paths,
            "command": self._command(paths),
            "rescored": f"rescored/{stem}-{evaluation.pk}.json",
        }

    def _command(self, paths: dict[str, str]) -> str:
        track = self.phase.split.track
        words = ["sciboard", "score", track.benchmark_name]
        for role in ("gold", "predictions", "verdicts", "only"):
            words += [f"--{role}", paths[role]] if role in paths else []
        submission = self.evaluation.submission
        words += ["--id-field", submission.id_field, "--prediction-field", submission.answer_field]
        options = resolve_options(track.benchmark_name, track.benchmark.options, track.benchmark_options)
        for name in track.benchmark_options:
            words += ["--option", f"{name}={options[name]}"]
        # A run keeps the means by which its phase once ranked, as a frozen result may.
        own = self.phase.split.benchmark_on(self.evaluation.gold)
        for metric in with_means(own, self.score.metrics).metrics[len(own.metrics) :]:
            words += ["--metric", metric.name]
        if (seed := self.phase.split.bootstrap_seed) is not None:
            words += ["--bootstrap-seed", str(seed)]
        # A whole file may also lack items, where a correction added them later.
        return shlex.join([*words, "--allow-partial", "--json"])

    def _item_scores(self) -> bytes:
        scores = load_item_scores(self.evaluation)
        gold = load_gold(self.evaluation.gold)
        asked = scored_positions(self.evaluation.submission, Part.ALL, gold)
        benchmark = self.phase.split.benchmark_on(self.evaluation.gold)
        return item_scores_csv(benchmark, gold.ids, scores, asked).encode()


def _gold_file(phase: Phase, version: GoldVersion) -> bytes:
    records = [gold_record(phase.split, item) for item in load_gold(version).items]
    return json.dumps(records, ensure_ascii=False, indent=1).encode()


def _ids_file(submission: Submission, version: GoldVersion, part: Part) -> bytes:
    gold = load_gold(version)
    return "".join(f"{gold.ids[at]}\n" for at in scored_positions(submission, part, gold)).encode()
