PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin

.PHONY: app lab test lint pins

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

# Renew Binder's pins, on the Python that binder/runtime.txt names.
pins:
	python3.11 -m venv --clear build/pins
	build/pins/bin/pip install --quiet . jupyterlab
	{ echo '# Written by `make pins`.'; echo ./; build/pins/bin/pip freeze --exclude mdreg-lab; } \
		>binder/requirements.txt

$(BIN)/python:
	$(PYTHON) -m venv $(VENV)

$(VENV)/.app: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable .
	touch $@

$(VENV)/.dev: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable ".[dev,grid]"
	touch $@ $(VENV)/.app
