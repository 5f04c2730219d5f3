"""A SciVQA track with several splits, for the tests of its statistics and its export."""

import io
import json

from PIL import Image, PngImagePlugin

from sciboard.competitions.creation import add_split, create_open_competition, read_split
from sciboard.competitions.images import add_images
from sciboard.competitions.models import Split
from scoring import get_benchmark
from tests.sample_files import zipped


def record(figure, number=0, **fields):
    return {
        "instance_id": f"id-{figure}-{number}",
        "image_file": f"figure-{figure}.png",
        "figure_id": f"f{figure}",
        "figure_type": "line chart",
        "compound": False,
        "figs_numb": "1",
        "qa_pair_type": "closed-ended infinite answer set visual",
        "question": f"Question {number} on figure {figure}?",
        "answer": f"answer-{figure}-{number}",
        "answer_options": [],
    } | fields


def gold_of(records, benchmark="scivqa", options=None):
    return read_split(get_benchmark(benchmark, options), io.BytesIO(json.dumps(records).encode()))


def make_track(splits, public=(), benchmark="scivqa", options=None, slug="task", title="A task"):
    """Each split has an open phase."""
    golds = {name: gold_of(records, benchmark, options) for name, records in splits.items()}
    phases = create_open_competition(
        slug=slug, title=title, benchmark_name=benchmark, options=options, golds=golds
    )
    Split.objects.filter(track=phases[0].split.track, name__in=public).update(gold_is_public=True)
    return phases[0].split.track


def add_split_without_phase(track, name, records, **fields):
    return add_split(track=track, name=name, gold=gold_of(records), actor=None, **fields)


def png(width):
    notes, file = PngImagePlugin.PngInfo(), io.BytesIO()
    notes.add_text("Comment", "camerasecret")
    Image.new("RGB", (width, 8), "teal").save(file, "PNG", pnginfo=notes)
    return file.getvalue()


def upload_images(track, widths):
    """`widths` has each image's, by its name."""
    archive = zipped({name: png(width) for name, width in widths.items()})
    for split in track.splits.all():
        add_images(split=split, source=io.BytesIO(archive))
