PYTHON ?= python3
BIN := .venv/bin

.PHONY: demo install test lint bench schema units

demo: install
	@$(BIN)/scrapy demo

install: .venv/installed

test: .venv/installed-dev
	$(BIN)/pytest -q -n auto

lint: .venv/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy --strict sitespiders

bench: .venv/installed-dev
	$(BIN)/python -m benchmarks $(if $(DATA),--data $(DATA))

schema: install
	$(BIN)/python -c 'from sitespiders.description.yaml_writer import build_json_schema; print(build_json_schema(), end="")' \
		> descriptions/description.schema.json

units: install
	$(BIN)/python -c 'from sitespiders.vocabulary.units import build_cldr_file; print(build_cldr_file(), end="")' \
		> sitespiders/vocabulary/cldr_units.json

.venv/installed: requirements.txt pyproject.toml setup.py
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --disable-pip-version-check -r requirements.txt -e .
	@$(BIN)/python -m compileall -q sitespiders
	@touch $@

.venv/installed-dev: .venv/installed requirements-dev.txt
	$(BIN)/pip install --quiet --disable-pip-version-check -r requirements-dev.txt
	@touch $@
