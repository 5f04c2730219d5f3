"""The one reader of gold and prediction files.

A file is unpacked (`archives`) and turned into rows by the module for its format, which `files` picks.
The rows become `gold` or `predictions`.
"""
