VENV ?= .venv
BIN := $(VENV)/bin
WANTED := $(shell cat .python-version)
NEW_ENOUGH := -c 'import sys; sys.exit(sys.version_info < ($(subst .,$(shell echo ,),$(WANTED))))'
# The Python that .python-version names, or else any that is new enough. PYTHON=... chooses another.
PYTHON ?= python$(WANTED) python3 python python3.15
INSTALL := $(BIN)/python -m pip install --quiet --prefer-binary --editable

.PHONY: app lab site test lint pins

app: $(VENV)/.app
	$(BIN)/mdreg-lab $(ARGS)

lab: $(VENV)/.dev
	$(BIN)/jupyter lab notebooks

site: $(VENV)/.app
	$(BIN)/mdreg-lab site build/site $(ARGS)

test: $(VENV)/.dev
	$(BIN)/python -m pytest $(ARGS)

lint: $(VENV)/.dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

# Renew Binder's pins. Its base image has a `notebook`, which must move together with JupyterLab.
pins:
	python$(WANTED) -m venv --clear build/pins
	build/pins/bin/pip install --quiet . jupyterlab notebook
	{ echo '# Written by `make pins`.'; echo ./; build/pins/bin/pip freeze --exclude mdreg-lab; } \
		>binder/requirements.txt
	echo python-$(WANTED) >binder/runtime.txt

# An environment whose Python is too old is made afresh. Nothing is written without a new one.
$(VENV)/.python: .python-version
	@$(BIN)/python $(NEW_ENOUGH) 2>/dev/null && exit; \
	for python in $(PYTHON); do \
		$$python $(NEW_ENOUGH) 2>/dev/null || continue; \
		$$python -m venv --clear $(VENV) && exit; rm -rf $(VENV); exit 1; \
	done; \
	echo "mdreg-lab needs Python $(WANTED) or newer. Too old or missing: $(PYTHON)." >&2; \
	echo "Install it, or name it with: make PYTHON=/path/to/python" >&2; exit 1
	@touch $@

$(VENV)/.app: pyproject.toml $(VENV)/.python
	$(INSTALL) .
	@touch $@

$(VENV)/.dev: pyproject.toml $(VENV)/.python
	$(INSTALL) ".[dev,grid]"
	@touch $@ $(VENV)/.app
