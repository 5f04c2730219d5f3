"""Building a data set: figures come in, and a model drafts their questions."""
