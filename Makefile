PYTHON ?= python3
BIN := .venv/bin
# The real shop's own environment.
SHOP_VENV ?= .venv-shop

.PHONY: demo install test test-shop shop lint bench schema units

demo: install
	@$(BIN)/scrapy demo

install: .venv/installed

test: .venv/installed-dev
	$(BIN)/pytest -q -n auto

test-shop: .venv/installed-dev $(SHOP_VENV)/installed
	SHOP_VENV=$(SHOP_VENV) $(BIN)/pytest -q tests/real_shop

shop: $(SHOP_VENV)/installed
	@$(SHOP_VENV)/bin/python tests/real_shop/oscar_site.py 8710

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

$(SHOP_VENV)/installed: tests/real_shop/requirements.txt
	$(PYTHON) -m venv $(SHOP_VENV)
	$(SHOP_VENV)/bin/pip install --quiet --disable-pip-version-check -r $<
	@touch $@
