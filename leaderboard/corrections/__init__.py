"""The pages on which an organizer corrects gold and previews the effect."""
