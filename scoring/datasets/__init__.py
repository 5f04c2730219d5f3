"""Getting a split's data: its images, its files from the hub, and what its order gives away."""

from scoring.datasets.hub import HubSplit, fetch_split
from scoring.datasets.image_source import ImageSource, open_images
from scoring.datasets.images import CheckedImage, bounded_image, image_names
from scoring.datasets.leaks import inspect_gold

__all__ = [
    "CheckedImage",
    "HubSplit",
    "ImageSource",
    "bounded_image",
    "fetch_split",
    "image_names",
    "inspect_gold",
    "open_images",
]
