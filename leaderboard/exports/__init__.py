"""Boards and whole competitions as files."""
