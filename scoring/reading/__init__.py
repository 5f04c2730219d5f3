"""The one reader of gold and prediction files.

A file is unpacked (`archives`), turned into rows by the module for its format (`files` picks it), and
the rows become `gold` or `predictions`.
"""
