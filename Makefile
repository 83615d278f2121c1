# Both `make reports` and `make test` set up .venv first if they need to.
PYTHON ?= python3
BIN := .venv/bin
READY := .venv/.installed
JS := .venv/js/node_modules/.bin

.PHONY: reports test lint installs windows benchmarks constraints

reports: $(READY)
	$(BIN)/replicate run specs --format html,pdf,json,md

test: $(READY)
	node --test tests/web/*.test.mjs
	$(BIN)/pytest -q -n auto

lint: $(READY) $(JS)/tsc
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy --strict engine
	$(BIN)/lint-imports
	cd templates/web && ../../$(JS)/biome ci --error-on-warnings . ../project ../../tests/web
	$(JS)/tsc --project templates/web

installs: $(READY)
	.ci/installs

windows: $(READY)
	.ci/windows

benchmarks: $(READY)
	$(BIN)/python benchmarks/run.py

# Pins what is installed in .venv.
constraints:
	$(BIN)/pip freeze --exclude-editable > constraints.txt

$(READY): pyproject.toml constraints.txt
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install -q -c constraints.txt -e ".[dev]"
	touch $@

# Under .venv, so that no node_modules lies among the templates and ends up in a wheel.
$(JS)/tsc: templates/web/package.json
	mkdir -p .venv/js
	cp $< .venv/js
	npm install --prefix .venv/js --no-package-lock --no-audit --no-fund
	touch $@
