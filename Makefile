PYTHON ?= python3
BIN := .venv/bin

.PHONY: prove test test-slow bench reports

prove: .venv/.core
	$(BIN)/verifier prove --cross-check

test: .venv/.dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/python -m compileall -q verifier
	$(BIN)/pytest -q -n 2 -m "not slow"

test-slow: .venv/.dev
	$(BIN)/pytest -q -n 2 -m slow

bench: .venv/.bench
	$(BIN)/python -m benchmarks

reports: .venv/.core
	$(BIN)/verifier report --out reports

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/.core: pyproject.toml | $(BIN)/python
	$(BIN)/pip install --quiet --editable .
	touch $@

.venv/.%: pyproject.toml | $(BIN)/python
	$(BIN)/pip install --quiet --editable ".[$*]"
	touch $@
