"""Finds what is wrong with a site. It fixes nothing, and leaves the database as it is."""
