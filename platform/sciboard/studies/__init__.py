"""Studies: items assigned to invited people, and their judgments."""
