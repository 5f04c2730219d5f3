"""The queue in which organizers review reported errors in the gold."""
