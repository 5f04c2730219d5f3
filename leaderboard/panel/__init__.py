"""The pages of the organizer panel that need boards: gold and verdicts, freezing results, and the archive."""
