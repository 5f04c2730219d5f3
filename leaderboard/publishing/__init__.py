"""A track as a data set: statistics across its splits, and its public parts as a folder."""
