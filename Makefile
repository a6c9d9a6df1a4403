PYTHON ?= python3
BIN := .venv/bin

.PHONY: demo test lint generate

demo: .venv/.demo
	$(BIN)/derivations report

# Many tests start the command, which would compile itself each time where no bytecode is kept.
test: .venv/.dev
	$(BIN)/python -m compileall -q derivations numeric
	$(BIN)/pytest -n auto

lint: .venv/.dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

generate: .venv/.dev
	$(BIN)/python -m derivations.library.generating numeric/_formulas.py
	$(BIN)/derivations export --format md --out docs/library

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/.demo: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable '.[figures,peers]'
	touch $@

.venv/.dev: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable '.[dev]'
	touch $@
