"""Ranking, and the pages and exports that show it."""
