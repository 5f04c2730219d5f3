PYTHON ?= python3
PORT ?= 8000
BIN := .venv/bin
READY := .venv/.installed

.PHONY: demo test test-postgresql lint install lock

demo: $(READY)
	$(BIN)/sciboard demo --port $(PORT)

test: $(READY)
	$(BIN)/pytest $(ARGS)

# The tests that use the database, again, on a throwaway server. pg_virtualenv comes with Debian's PostgreSQL.
test-postgresql: $(READY)
	TEST_DATABASE_URL=postgres:///postgres pg_virtualenv -t -i '--encoding=UTF8 --locale=C.UTF-8' \
		$(BIN)/pytest -m 'database and not model and not live' $(ARGS)

lint: $(READY)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

install: $(READY)

$(READY): requirements.lock pyproject.toml
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "SciBoard needs Python 3.11 or newer. Name one: make PYTHON=python3.11")'
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --requirement requirements.lock
	$(BIN)/pip install --quiet --no-deps --editable .
	touch $@

# Resolves the ranges of pyproject.toml afresh.
lock:
	$(PYTHON) -m venv --clear .venv
	$(BIN)/pip install --editable '.[dev]'
	$(BIN)/pip freeze --exclude-editable | sed 's/+cpu$$//' > requirements.lock
