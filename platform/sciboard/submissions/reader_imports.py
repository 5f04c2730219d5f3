"""Imported only by the process that checks are forked from, so that none of them loads a library."""

import gc
import os
from importlib import import_module

# Arrow's own allocator and BLAS's threads reserve memory that would count against a check's limit.
os.environ.update(ARROW_DEFAULT_MEMORY_POOL="system", OPENBLAS_NUM_THREADS="1")

for _name in ("chardet", "openpyxl", "pyarrow.compute", "pyarrow.parquet", "scoring"):
    import_module(_name)

_scoring = import_module("scoring")
for _name in _scoring.benchmark_names():
    _scoring.benchmark_options(_name)
import_module("chardet").detect("é".encode("cp1252"))
gc.freeze()
