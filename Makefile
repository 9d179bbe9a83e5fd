PYTHON ?= python3
BIN := .venv/bin
INSTALLED := .venv/.installed

.PHONY: install demo test lint lock

install: $(INSTALLED)

$(INSTALLED): pyproject.toml requirements.lock src/bozza/i18n/locale/it/LC_MESSAGES/bozza.po
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --no-deps --requirement requirements.lock
	$(BIN)/python -m pip install --quiet --no-deps --no-build-isolation --editable .
	touch $@

demo: $(INSTALLED)
	$(BIN)/bozza sample demo/papers
	BOZZA_HOME=demo/workspace $(BIN)/bozza prepare demo/papers --year 2025 --out demo

# The tests start Bozza hundreds of times, so it is compiled first even where Python keeps no bytecode.
# They also wait on servers and browsers, so three processes keep two cores busy.
test: $(INSTALLED)
	$(BIN)/python -m compileall -q src
	$(BIN)/pytest --numprocesses 3 --dist loadfile --no-loadscope-reorder

lint: $(INSTALLED)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

lock:
	uv pip compile --quiet pyproject.toml --extra dev --universal --python-version 3.11 \
		--no-header --no-annotate --output-file requirements.lock
