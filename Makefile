PYTHON ?= python3
BIN := .venv/bin
INSTALL := $(BIN)/python -m pip install --quiet --constraint constraints.txt

.PHONY: demo test test-hosts setup lint

demo: setup
	$(BIN)/semantic-scorer demo

test: lint
	$(BIN)/pytest -q

test-hosts: .venv/hosts-installed
	PATH="$(CURDIR)/.venv/promptfoo/node_modules/.bin:$$PATH" $(BIN)/pytest -q tests/hosts

lint: .venv/dev-installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

setup: .venv/installed

# torch goes first, so that nothing else chooses its build. TORCH_INDEX may name a CPU-only index.
.venv/installed: pyproject.toml constraints.txt
	test -x $(BIN)/python || $(PYTHON) -m venv .venv
	$(INSTALL) $(if $(TORCH_INDEX),--index-url $(TORCH_INDEX)) torch
	$(INSTALL) --editable .
	touch $@

.venv/dev-installed: .venv/installed
	$(INSTALL) --editable '.[dev]'
	touch $@

# The last promptfoo for Node 20. Its optional packages are cloud SDKs and a browser; without them,
# only its database driver has to be named.
PROMPTFOO ?= promptfoo@0.121.20 @libsql/$(shell node -p \
	'`$${process.platform}-$${process.arch}$${process.platform == "linux" ? "-gnu" : ""}`')@0.5.29

.venv/hosts-installed: .venv/dev-installed
	$(INSTALL) --editable '.[inspect,lm-eval,ray]'
	npm install --prefix .venv/promptfoo --omit=optional --ignore-scripts --no-audit --no-fund \
		--no-update-notifier $(PROMPTFOO)
	touch $@
