"""Read the answer that a text commits to, whatever the benchmark.

`visible` drops what is not addressed to the reader, and `commitments` orders the rest as passages.
`numbers` and `choices` read an answer in a passage. The first passage that holds one decides.

To check an answer against the gold, `claims` keeps lists and hedges in view, and `selections`, `quantities`
and `phrases` read all that a passage offers.
"""
