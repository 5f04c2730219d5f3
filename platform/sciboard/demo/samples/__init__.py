"""Generated sample data for the demo. The same call always writes the same files."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from random import Random
from typing import Literal

from sciboard.demo.samples import drawing, mathvista, sciclaimeval, scivqa, verisciqa
from sciboard.demo.samples.entrants import in_sentences, simulated_answers
from sciboard.demo.samples.layout import Draft

__all__ = ["SAMPLE_BENCHMARKS", "Sample", "write_sample"]

_DRAFTS: dict[str, Callable[[Random], Draft]] = {
    "scivqa": scivqa.draft,
    "mathvista": mathvista.draft,
    "mathvista-boxed": mathvista.boxed_draft,
    "verisciqa": verisciqa.draft,
    "sciclaimeval-task1": sciclaimeval.task1_draft,
    "sciclaimeval-task2": sciclaimeval.task2_draft,
}
SAMPLE_BENCHMARKS = tuple(_DRAFTS)

#: The share of the items that each gets right.
_TEAMS = {"A": 0.89, "B": 0.76, "C": 0.72, "D": 0.63, "E": 0.52}
_HUMAN, _BASELINE, _UPLOAD = 0.94, 0.57, 0.84
_WORDY = 0.92


@dataclass(frozen=True)
class Sample:
    gold: Path
    #: A folder.
    images: Path
    #: Prediction files, by the name of the team.
    teams: dict[str, Path]
    #: The kind and the prediction file of each reference row, by its name.
    references: dict[str, tuple[Literal["human", "baseline"], Path]]
    #: For the newcomer to upload. It lands near the top.
    upload: Path


def write_sample(benchmark_name: str, folder: Path) -> Sample:
    """Write the sample of one of `SAMPLE_BENCHMARKS` into a folder of its own."""
    draft = _DRAFTS[benchmark_name](Random(benchmark_name))
    for name, chart in draft.images.items():
        drawing.save(chart, folder / "images" / name)

    def write(name: str, text: str) -> Path:
        (folder / name).write_bytes(text.encode())
        return folder / name

    def predictions(stem: str, accuracy: float, *, is_wordy: bool = False) -> Path:
        answers = simulated_answers(draft.questions, accuracy, Random(f"{benchmark_name} {stem}"))
        if is_wordy:
            answers = in_sentences(draft.questions, answers)
        return write(f"sample-{stem}{draft.predictions_suffix}", draft.predictions_text(answers))

    teams = {
        f"Sample team {letter}": predictions(f"team-{letter.lower()}", accuracy)
        for letter, accuracy in _TEAMS.items()
    }
    if draft.has_wordy_team:
        teams["Sample team F (wordy)"] = predictions("team-f", _WORDY, is_wordy=True)
    return Sample(
        gold=write(draft.gold_name, draft.gold_text),
        images=folder / "images",
        teams=teams,
        references={
            "Sample human (simulated)": ("human", predictions("human", _HUMAN)),
            "Sample baseline (simulated)": ("baseline", predictions("baseline", _BASELINE)),
        },
        upload=predictions("upload", _UPLOAD),
    )
