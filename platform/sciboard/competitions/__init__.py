"""Competitions, their data and their phases."""
