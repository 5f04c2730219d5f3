"""A board's charts, as SVG."""
