"""The queue in which doubts about the gold meet an organizer."""
