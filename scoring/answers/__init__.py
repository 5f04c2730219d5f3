"""Read the answer that a text commits to, whatever the benchmark. Nothing here sees gold.

`visible` drops what is not addressed to the reader, and `commitments` orders the rest as passages.
`numbers` and `choices` read an answer in a passage. The first passage that holds one decides.
"""
