"""One run in detail, and two side by side."""
