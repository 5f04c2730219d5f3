"""Measures of one text against another, shared by the benchmarks."""
