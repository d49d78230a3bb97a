PYTHON ?= python3
BIN := .venv/bin
# Each stamp is older than pyproject.toml when the environment must be brought up to date.
RUNTIME := .venv/.runtime-installed
TOOLS := .venv/.tools-installed

.PHONY: demo test lint bench

demo: $(RUNTIME)
	$(BIN)/jostle run examples/lander

test: $(TOOLS)
	$(BIN)/pytest -n auto $(ARGS)

# luacheck is not a Python package; Debian calls it lua-check.
lint: $(TOOLS)
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports
	luacheck --quiet scripting_api/jostle_api/lua

bench: $(RUNTIME)
	$(BIN)/python -m benchmarks $(ARGS)
	$(if $(ARGS),,$(BIN)/python -m benchmarks.compiling)
	$(if $(ARGS),,$(BIN)/python -m benchmarks.live)

$(BIN)/pip:
	$(PYTHON) -m venv .venv

$(RUNTIME): pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --disable-pip-version-check --editable .
	@touch $@

$(TOOLS): pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --disable-pip-version-check --editable ".[dev]"
	@touch $@ $(RUNTIME)
