PYTHON ?= python3
PORT ?= 8000
BIN := .venv/bin
# One more than the cores, as many tests wait for a server. Each may load a model, so four at most.
PROCESSES ?= $(shell $(PYTHON) -c 'import os; print(min(4, os.cpu_count() + 1))')
PYTEST := $(BIN)/pytest --numprocesses $(PROCESSES) --dist loadfile --no-loadscope-reorder --durations 10
INSTALL := $(PYTHON) scripts/install.py

# Modules are compiled when they are first used, and that must be saved.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: demo quick test test-postgresql lint format install lock

demo: .venv/.site
	@$(BIN)/sciboard demo --port $(PORT)

# Without the tests that need a browser, a server or the model, and a few slow ones.
quick: lint
	$(PYTEST) -m 'not live and not model and not slow' $(ARGS)

test: .venv/.tools
	$(PYTEST) $(ARGS)

# The tests that use the database, again, on a throwaway server. pg_virtualenv comes with Debian's PostgreSQL.
# Of the walks over every route, only the one with odd input is repeated.
test-postgresql: .venv/.tools
	TEST_DATABASE_URL=postgres:///postgres pg_virtualenv -t -i '--encoding=UTF8 --locale=C.UTF-8' \
		$(PYTEST) -m 'database and not model and not live' --ignore tests/access --ignore tests/test_query_counts.py $(ARGS)

lint: .venv/.tools
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/djlint templates --check
	$(BIN)/djlint templates --lint
	$(BIN)/mypy
	$(BIN)/lint-imports

format: .venv/.tools
	$(BIN)/ruff format .
	$(BIN)/ruff check --fix .
	$(BIN)/djlint templates --reformat

# With all modules compiled, for a site that cannot write into .venv. A few, for newer Pythons, fail to.
install: .venv/.compiled

.venv/.compiled: .venv/.site
	@echo 'Compiling the modules …'
	@$(BIN)/python -W ignore -m compileall -qq -j0 .venv/lib >/dev/null 2>&1 || true
	@touch $@

.venv/.site: requirements.lock pyproject.toml
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "SciBoard needs Python 3.11 or newer. Name one: make PYTHON=python3.11")'
	@$(INSTALL) .
	@touch $@

# What only tests and checks need, at a few hundred MB.
.venv/.tools: .venv/.site
	@$(INSTALL) '.[dev]'
	@touch $@

# Resolves the ranges of pyproject.toml afresh. torch keeps its pin: change that by hand, and check the scores.
lock:
	$(PYTHON) -m venv --clear .venv
	grep '^torch==' requirements.lock > .venv/torch.lock
	$(INSTALL) '.[dev]' --lock .venv/torch.lock
	$(BIN)/pip freeze --exclude-editable | sed 's/+cpu$$//' > requirements.lock
