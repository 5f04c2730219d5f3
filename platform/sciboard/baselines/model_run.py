"""One model over one task, from the checks before the first request to its answers."""

import json
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import count
from pathlib import Path
from typing import Any

from sciboard.baselines.answers import Answers
from sciboard.baselines.asking import Asking
from sciboard.baselines.endpoint import Endpoint
from sciboard.baselines.journal import Journal, open_journal
from sciboard.baselines.replies import Outcome, Reply
from sciboard.baselines.task import Question, Task, prepare_questions
from sciboard.errors import Declined
from scoring.benchmark import Progress
from scoring.prompts import Prompter
from scoring.reading.findings import first_few


@dataclass(frozen=True, kw_only=True)
class ModelRun:
    task: Task
    prompter: Prompter
    endpoint: Endpoint
    seed: int
    concurrency: int
    allow_missing_images: bool
    allow_failed: bool
    progress: Progress
    warn: Callable[[str], None]
    #: Told the counts of replies and tokens, however the run ends.
    report: Callable[[str], None]

    def answers(self, output: Path) -> Answers:
        questions = prepare_questions(self.task, self.prompter, self.seed, self.progress)
        self._check_images(questions)
        with open_journal(output, self._settings()) as journal:
            self._ask(journal, questions)
        replies = {item.id: journal.replies[item.id] for item in self.task.items}
        self._check_replies(replies)
        by_id = {
            item.id: self.prompter.shape(reply.text, item.fields)
            if (reply := replies[item.id]).outcome == Outcome.ANSWERED
            else ""
            for item in self.task.items
        }
        return Answers(self.task.benchmark, by_id, self._method(questions, list(replies.values())))

    def _settings(self) -> dict[str, Any]:
        return {
            "benchmark": self.task.benchmark.name,
            "model": self.endpoint.model,
            "api_url": self.endpoint.url.rstrip("/"),
            "prompt": self.prompter.version,
            "seed": self.seed,
            "examples": len(self.prompter.examples),
            "parameters": dict(self.endpoint.parameters),
        }

    def _ask(self, journal: Journal, questions: Sequence[Question]) -> None:
        pending = [question for question in questions if not journal.has_reply(question)]
        if reused := len(questions) - len(pending):
            self.report(f"Replies reused from {journal.path}: {reused:,}.")
        done = count(reused)

        def advance() -> None:
            self.progress(f"Asking {self.endpoint.model}", next(done), len(questions))

        advance()
        try:
            Asking(
                endpoint=self.endpoint,
                journal=journal,
                read_image=self.task.read_image,
                concurrency=self.concurrency,
                never_gives_up=self.allow_failed,
                on_reply=advance,
                warn=self.warn,
            ).ask_all(pending)
        finally:
            if replies := [journal.replies[one.id] for one in self.task.items if one.id in journal.replies]:
                self.report(f"{_outcomes(replies)} {_tokens(replies)} Raw replies are in {journal.path}.")

    def _check_images(self, questions: Sequence[Question]) -> None:
        missing = list(dict.fromkeys(name for question in questions for name in question.missing_images))
        what = f"Images are missing: {len(missing):,} ({first_few(missing)})."
        if missing and not self.allow_missing_images:
            raise Declined(f"{what} Supply them, or ask without them with --allow-missing-images.")
        if missing:
            self.warn(what)

    def _check_replies(self, replies: dict[str, Reply]) -> None:
        if not any(reply.is_from_model for reply in replies.values()):
            raise Declined(f"No item got a reply from the model.\n{next(iter(replies.values())).text}")
        if rejected := [item_id for item_id, reply in replies.items() if reply.outcome == Outcome.REJECTED]:
            self.warn(f"The endpoint rejected {first_few(rejected)}. {replies[rejected[0]].text}")
        if endings := Counter(
            one.finish_reason for one in replies.values() if one.outcome == Outcome.CUT_OFF
        ):
            counts = ", ".join(f"{number:,} {reason!r:.40}" for reason, number in endings.most_common())
            self.warn(f"Replies that were cut off count as wrong. By finish_reason: {counts}.")
        failed = [item_id for item_id, reply in replies.items() if reply.outcome == Outcome.FAILED]
        if failed and not self.allow_failed:
            raise Declined(
                f"Items without a reply: {len(failed):,} ({first_few(failed)}). The same command asks for "
                f"these alone, and --allow-failed counts them as wrong.\n{replies[failed[0]].text}"
            )

    def _method(self, questions: Sequence[Question], replies: Sequence[Reply]) -> str:
        facts = [f"Model {self.endpoint.model}", f"prompt {self.prompter.version}", f"seed {self.seed}"]
        facts.append("with examples" if self.prompter.examples else "zero-shot")
        if blind := sum(bool(question.missing_images) for question in questions):
            facts.append(f"{blind:,} of {len(questions):,} items without their images")
        parameters = self.endpoint.parameters.items()
        facts += [f"{name} {json.dumps(value)}" for name, value in parameters if name != "seed"]
        return f"{', '.join(facts)}. {_outcomes(replies)}"


def _outcomes(replies: Sequence[Reply]) -> str:
    counts = Counter(reply.outcome for reply in replies)
    return (
        f"Replies: {', '.join(f'{counts[outcome]:,} {outcome}' for outcome in Outcome if counts[outcome])}."
    )


def _tokens(replies: Sequence[Reply]) -> str:
    read, written = sum(one.input_tokens for one in replies), sum(one.output_tokens for one in replies)
    return f"Tokens: {read:,} in, {written:,} out."
