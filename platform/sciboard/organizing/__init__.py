"""The organizer panel."""
