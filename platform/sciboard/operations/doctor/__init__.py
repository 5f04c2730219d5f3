"""Finds what is wrong with a site. It mends nothing, and leaves the database as it is."""
