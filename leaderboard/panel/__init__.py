"""The pages of the organizer panel that need boards: correcting gold, freezing results, and the archive."""
