PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin

.PHONY: app lab test lint

app: $(VENV)/.app
	$(BIN)/mdreg-lab $(ARGS)

lab: $(VENV)/.dev
	$(BIN)/jupyter lab notebooks

test: $(VENV)/.dev
	$(BIN)/python -m pytest $(ARGS)

lint: $(VENV)/.dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

$(BIN)/python:
	$(PYTHON) -m venv $(VENV)

$(VENV)/.app: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable .
	touch $@

$(VENV)/.dev: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable ".[dev,grid]"
	touch $@ $(VENV)/.app
