"""The items that a baseline answers, and the requests that put them to a model."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from sciboard.chat.requests import ReadImage, Request, request_digest, short_digest
from sciboard.errors import Declined
from scoring import Benchmark, Item, Limits
from scoring.benchmark import Progress
from scoring.datasets import image_names, open_images
from scoring.prompts import Prompter
from scoring.prompts.guesses import draw_for


@dataclass(frozen=True)
class Task:
    benchmark: Benchmark
    #: Without answers, and with declared input fields alone.
    items: Sequence[Item]
    read_image: ReadImage


@dataclass(frozen=True, kw_only=True)
class Question(Request):
    #: If there are any, it has no images at all, since a prompt counts on their order.
    missing_images: Sequence[str]


@contextmanager
def local_task(
    benchmark: Benchmark, items: Sequence[Item], images: Path | None, limits: Limits
) -> Iterator[Task]:
    declared = (*benchmark.input_fields, *benchmark.optional_input_fields)
    inputs = [
        Item(item.id, (), {name: item.fields[name] for name in declared if name in item.fields})
        for item in items
    ]
    if images is None:
        yield Task(benchmark, inputs, lambda _: None)
        return
    names = [name for item in inputs for name in image_names(benchmark, item)]
    with open_images(images, limits, names=names) as source:
        yield Task(benchmark, inputs, lambda name: image.data if (image := source.read(name)) else None)


def examples_outside(task: Task, examples: Sequence[Item]) -> list[Item]:
    """The answered examples that are not among the task's items, under their id or another."""
    ids = {item.id for item in task.items}
    views = (task.benchmark.view(item.fields) for item in task.items)
    asked = {(view.question, view.caption) for view in views}
    kept = []
    for item in examples:
        view = task.benchmark.view(item.fields)
        if item.answers[0] and item.id not in ids and (view.question, view.caption) not in asked:
            kept.append(item)
    if not kept:
        raise Declined(
            "The examples are the same items that are to be answered. Give the gold of another split."
        )
    return kept


def prepare_questions(task: Task, prompter: Prompter, seed: int, progress: Progress) -> list[Question]:
    """Every image is read here, so that a bad one is found before anything is paid for."""
    digests: dict[str, str] = {}
    questions = []
    for done, item in enumerate(task.items, start=1):
        names = image_names(task.benchmark, item)
        for name in set(names) - digests.keys():
            data = task.read_image(name)
            digests[name] = short_digest(data) if data else ""
        missing = [name for name in names if not digests[name]]
        images = [] if missing else names
        prompt = prompter.prompt(item.fields, draw_for(item, seed))
        digest = request_digest(prompt, (digests[name] for name in images))
        questions.append(
            Question(
                key=item.id,
                item_id=item.id,
                prompt=prompt,
                images=images,
                digest=digest,
                missing_images=missing,
            )
        )
        progress("Checking the items", done, len(task.items))
    return questions
