"""Browsing the items of a split."""
