"""Sample figures with their table, and a mock model that drafts questions on them."""

import csv
import io
import json
import re
import zipfile
from dataclasses import dataclass

from PIL import Image

from sciboard.demo.samples.charts import sample_charts
from sciboard.demo.samples.drawing import png
from tests.support.chat_server import says


@dataclass
class SampleFigures:
    rows: list
    #: Each file's content, by its name.
    images: dict

    def add(self, name, content, **cells):
        """Without content, the table names an image that is missing."""
        self.rows.append({"image_file": name, "caption": f"Sample figure {name}", **cells})
        if content is not None:
            self.images[name] = content

    @property
    def table(self):
        text = io.StringIO()
        writer = csv.DictWriter(text, list(dict.fromkeys(name for row in self.rows for name in row)))
        writer.writeheader()
        writer.writerows(self.rows)
        return text.getvalue().encode()

    @property
    def archive(self):
        packed = io.BytesIO()
        with zipfile.ZipFile(packed, "w") as archive:
            for name, content in self.images.items():
                archive.writestr(f"figures/{name}", content)
        return packed.getvalue()

    def write(self, folder):
        """The paths of `figures.csv` and `figures.zip`."""
        table, archive = folder / "figures.csv", folder / "figures.zip"
        table.write_bytes(self.table)
        archive.write_bytes(self.archive)
        return table, archive


def sample_figures(count):
    """Up to 36 different charts, two to a paper."""
    figures = SampleFigures([], {})
    for chart in sample_charts()[:count]:
        figures.add(
            f"chart-{chart.number}.png",
            png(chart),
            caption=chart.caption,
            paper_id=f"sample-paper-{(chart.number + 1) // 2}",
            source_dataset="sample",
            licence="CC0-1.0",
        )
    return figures


def resaved(content, size, image_format="PNG"):
    saved = io.BytesIO()
    Image.open(io.BytesIO(content)).convert("RGB").resize(size).save(saved, image_format)
    return saved.getvalue()


def valid_draft(request):
    """All parts of a draft. Its texts have the number that the caption has."""
    number = int(found[1]) if (found := re.search(r"Sample figure (\d+)", request.text)) else 0
    chart = sample_charts()[(number - 1) % len(sample_charts())]
    first, second = chart.points[:2]
    labels = [point.label for point in chart.points[:4]]
    colours = [point.colour for point in chart.points[:4]]
    values = [point.value for point in chart.points[:4]]

    def asks(question, answer, **more):
        return {"question": f"In sample {number}, {question}?", "answer": answer, **more}

    def yes_if(holds):
        return "Yes" if holds else "No"

    return {
        "figure_type": chart.kind.removeprefix("horizontal "),
        "number_of_subfigures": 1,
        "open_visual": asks(f"what is the {first.colour} value", str(first.value)),
        "open_non_visual": asks(f"what is the value of {second.label}", str(second.value)),
        "binary_visual": asks(f"is {first.colour} above {second.colour}", yes_if(first.value > second.value)),
        "binary_non_visual": asks(f"is {first.label} over 50", yes_if(first.value > 50)),
        "multiple_choice_visual": asks(
            "which of these is highest", ["ABCD"[values.index(max(values))]], options=colours
        ),
        "multiple_choice_non_visual": asks(
            "which of these has the least", ["ABCD"[values.index(min(values))]], options=labels
        ),
        "unanswerable": {"question": f"In sample {number}, who took the measurements?"},
    }


def drafts(**changed):
    """A play for the chat server, as in `server.usual = drafts()`. A keyword replaces that part."""
    return lambda request: says(json.dumps(valid_draft(request) | changed))
