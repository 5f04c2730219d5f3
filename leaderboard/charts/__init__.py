"""Charts, as SVG and PDF."""
