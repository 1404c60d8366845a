PYTHON ?= python3
VENV ?= .venv
ARTICLES ?= examples
BIN := $(VENV)/bin

.PHONY: demo test test-bounds lint types benchmark

$(VENV)/installed: pyproject.toml
	$(PYTHON) -m venv $(VENV)
	$(BIN)/python -m pip install --quiet --editable .
	touch $@

$(VENV)/installed-%: $(VENV)/installed
	$(BIN)/python -m pip install --quiet --editable '.[$*]'
	touch $@

demo: $(VENV)/installed
	$(BIN)/protdex index --index indexes/demo "$(ARTICLES)"
	$(BIN)/protdex search --index indexes/demo p53
	$(BIN)/protdex lookup "$(ARTICLES)"

test: $(VENV)/installed-dev
	$(BIN)/pytest -q --numprocesses 2 --dist loadfile

# The same kernels through numba.njit, with every index checked. The crash tests are slow and run in `test`.
test-bounds: $(VENV)/installed-dev
	NUMBA_BOUNDSCHECK=1 $(BIN)/pytest -q tests/indexer tests/lookup tests/training --ignore tests/indexer/store/test_crashes.py

lint: $(VENV)/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .

types: $(VENV)/installed-dev
	$(BIN)/mypy

benchmark: $(VENV)/installed-benchmarks
	$(BIN)/python benchmarks/run.py
