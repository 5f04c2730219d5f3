import io

import pytest
from PIL import Image

from scoring import Refusal
from scoring.datasets import open_images
from scoring.drafting.figures import Figure, read_figures
from scoring.drafting.screening import screen
from tests.support.drafting import resaved, sample_figures


@pytest.mark.parametrize(
    "table",
    [
        b"image_file,caption,paper_id,licence\na.png,Loss,2101.10,MIT\n",
        b"Our figures\n\nFile name;Figure Caption;arXiv ID;License\r\n a.png ;Loss;2101.10;MIT\r\n",
        b'[{"image": {"path": "a.png"}, "caption": "Loss", "paper": 2101.10, "license": "MIT"}]',
        b'{"a.png": {"caption": "Loss", "paper_id": "2101.10", "licence": "MIT"}}',
    ],
)
def test_a_table_is_read_however_it_names_its_columns(table):
    details = {"caption": "Loss", "paper_id": "2101.10", "licence": "MIT"}
    assert read_figures(io.BytesIO(table)) == ([Figure("a.png", details)], ())


def test_repeats_blank_captions_and_unused_columns_are_reported():
    table = b"image,caption,notes,exclude\na.png,First,x,\na.png,Second,y,\nb.png,,z,Yes\n"
    figures, warnings = read_figures(io.BytesIO(table))
    assert figures == [Figure("a.png", {"caption": "First"}), Figure("b.png", {}, is_excluded=True)]
    assert warnings == (
        "Columns that are not used: 'notes'.",
        "Rows that name an image again, and are left out: 1 (line 3).",
        "Figures without a caption: 1 ('b.png').",
    )


@pytest.mark.parametrize(
    ("table", "words"),
    [
        (b"picture,caption\na.png,Loss\n", "no column 'image_file'. The table has 'picture', 'caption'"),
        (b"image,words\na.png,Loss\n", "no column 'caption'"),
        (b"image,caption\n,Loss\n", "line 2: The row names no image"),
        (b"image,caption,exclude\na.png,Loss,maybe\n", "line 2: The column 'exclude' has 'maybe'"),
        (b"image,caption\n", "no rows"),
    ],
)
def test_a_bad_table_is_refused_with_its_cause(table, words):
    with pytest.raises(Refusal, match=words):
        read_figures(io.BytesIO(table))


def test_flaws_are_found_and_the_largest_copy_is_the_original():
    figures = sample_figures(6)
    images = figures.images
    figures.add("copy.png", images["chart-1.png"])
    figures.add("compressed.jpg", resaved(images["chart-2.png"], (640, 420), "JPEG"))
    figures.add("cut.png", images["chart-3.png"][:2000])
    figures.add("absent.png", None)
    figures.add("small.png", resaved(images["chart-4.png"], (240, 158)))
    listed, _ = read_figures(io.BytesIO(figures.table))
    with open_images(io.BytesIO(figures.archive)) as source:
        screened = screen([listed[-1], *listed[:-1]], source.read)
    assert {one.figure.image: ([*one.flaws], one.original) for one in screened if one.flaws} == {
        "small.png": (["low resolution", "near duplicate"], "chart-4.png"),
        "copy.png": (["duplicate"], "chart-1.png"),
        "compressed.jpg": (["near duplicate"], "chart-2.png"),
        "cut.png": (["unreadable"], ""),
        "absent.png": (["missing"], ""),
    }


def test_figures_drawn_in_black_on_nothing_are_told_apart(tmp_path):
    for name, content in sample_figures(2).images.items():
        ink = Image.open(io.BytesIO(content)).convert("L").point(lambda grey: 255 - grey)
        Image.merge("LA", [Image.new("L", ink.size), ink]).save(tmp_path / name)
    with open_images(tmp_path) as source:
        screened = screen([Figure("chart-1.png", {}), Figure("chart-2.png", {})], source.read)
    assert [one.flaws for one in screened] == [{}, {}]
