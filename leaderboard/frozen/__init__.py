"""Numbered, immutable results of a phase."""
