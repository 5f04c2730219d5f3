"""The pages of the organizer panel that show boards: correcting gold, and freezing results."""
