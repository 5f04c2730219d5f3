"""The one reader of gold and prediction files.

A file is unpacked (`archives`) and turned into rows by the module for its format, which `files` picks.
The rows become `gold` or `predictions`.

For predictions, the first `records` decide the `answer_field`, and the `matching` of rows to items: by
the `id_field`, or by `questions`. An `answer_sheet` then takes each record's answer. What is particular to
other programs is in `tools`, `replies` and `inspect_logs`. Answers that are numbers or lists are checked
by `shaped`.
"""
