"""Getting a split's data: its images, its files from the hub, and whether its order reveals answers."""

from scoring.datasets.hub import fetch_split
from scoring.datasets.image_source import open_images
from scoring.datasets.images import bounded_image, image_names
from scoring.datasets.leaks import inspect_gold
from scoring.datasets.metadata import without_metadata

__all__ = ["bounded_image", "fetch_split", "image_names", "inspect_gold", "open_images", "without_metadata"]
