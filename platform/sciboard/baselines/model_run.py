"""One model over one task, from the checks before the first request to its answers."""

import json
from collections.abc import Collection, Sequence
from dataclasses import dataclass

from sciboard.baselines.answers import Answers
from sciboard.baselines.task import Question, Task, prepare_questions
from sciboard.chat.asking import Asker
from sciboard.chat.replies import Outcome, Reply, count_outcomes
from sciboard.errors import Declined
from scoring.prompts import Prompter
from scoring.reading.findings import first_few


@dataclass(frozen=True, kw_only=True)
class ModelRun:
    task: Task
    prompter: Prompter
    asker: Asker
    seed: int
    allow_missing_images: bool
    #: What its caller calls `allow_missing_images`.
    missing_images_option: str

    def answers(self) -> Answers:
        questions = prepare_questions(self.task, self.prompter, self.seed, self.asker.progress)
        self._check_images(questions)
        settings = {
            "benchmark": self.task.benchmark.name,
            "prompt": self.prompter.version,
            "seed": self.seed,
            "examples": len(self.prompter.examples),
        }
        replies = self.asker.ask(questions, settings, self.task.read_image)
        by_id = {
            item.id: self.prompter.shape(reply.text, item.fields)
            if (reply := replies[item.id]).outcome == Outcome.ANSWERED
            else ""
            for item in self.task.items
        }
        return Answers(self.task.benchmark, by_id, self._method(questions, replies.values()))

    def _check_images(self, questions: Sequence[Question]) -> None:
        missing = list(dict.fromkeys(name for question in questions for name in question.missing_images))
        what = f"Images are missing: {len(missing):,} ({first_few(missing)})."
        if missing and not self.allow_missing_images:
            raise Declined(f"{what} Supply them, or ask without them with {self.missing_images_option}.")
        if missing:
            self.asker.warn(what)

    def _method(self, questions: Sequence[Question], replies: Collection[Reply]) -> str:
        endpoint = self.asker.endpoint
        facts = [f"Model {endpoint.model}", f"prompt {self.prompter.version}", f"seed {self.seed}"]
        facts.append("with examples" if self.prompter.examples else "zero-shot")
        if blind := sum(bool(question.missing_images) for question in questions):
            facts.append(f"{blind:,} of {len(questions):,} items without their images")
        facts += [
            f"{name} {json.dumps(value)}" for name, value in endpoint.parameters.items() if name != "seed"
        ]
        return f"{', '.join(facts)}. {count_outcomes(replies)}"
