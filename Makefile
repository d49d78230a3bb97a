PYTHON ?= python3
BIN := .venv/bin
# Each stamp is older than pyproject.toml when the environment must be brought up to date.
VIEWER := .venv/.viewer-installed
TOOLS := .venv/.tools-installed

.PHONY: gif demo test lint bench

HAS_SCREEN := import jostle.viewer.screen as screen; raise SystemExit(not screen.has_screen())

demo: $(VIEWER)
	@if PYGAME_HIDE_SUPPORT_PROMPT=1 $(BIN)/python -c "$(HAS_SCREEN)"; then \
		$(BIN)/jostle play examples/lander; \
	else \
		echo "There is no screen, so the lander flies into demo.gif."; \
		$(BIN)/jostle run examples/lander --gif demo.gif; \
	fi

# The picture at the top of README.md.
gif: $(TOOLS)
	$(BIN)/python docs/make_readme_gif.py

test: $(TOOLS)
	$(BIN)/pytest -n auto $(ARGS)

# luacheck is not a Python package; Debian calls it lua-check.
lint: $(TOOLS)
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports
	luacheck --quiet scripting_api/jostle_api/lua host/jostle physics
	$(BIN)/jostle check host/jostle/setups

bench: $(TOOLS)
	$(BIN)/python -m benchmarks $(ARGS)
	$(if $(ARGS),,$(BIN)/python -m benchmarks.compiling)
	$(if $(ARGS),,$(BIN)/python -m benchmarks.starting)
	$(if $(ARGS),,$(BIN)/python -m benchmarks.scaling)
	$(if $(ARGS),,$(BIN)/python -m benchmarks.live)

$(BIN)/pip:
	$(PYTHON) -m venv .venv

$(VIEWER): pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --disable-pip-version-check --editable ".[viewer]"
	@touch $@

$(TOOLS): pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --disable-pip-version-check --editable ".[dev]"
	@touch $@ $(VIEWER)
