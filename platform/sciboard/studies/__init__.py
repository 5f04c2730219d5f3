"""Studies: items dealt to invited people, and their judgments."""
