"""Making a data set like SciVQA: figures, and seven questions about each."""
