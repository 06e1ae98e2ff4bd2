# Each target does its own set-up. Only Python 3.11+ and make must be there beforehand.
PYTHON ?= python3
BIN := $(CURDIR)/.venv/bin
PIP := "$(BIN)/python" -m pip install --quiet --disable-pip-version-check
WITH_NODE := node=$$("$(BIN)/python" -m constructs_lib.testing.tools node) && PATH="$(BIN):$$node:$$PATH"
export CHECKPOINT_DISABLE := 1
export DISABLE_VERSION_CHECK := true

.PHONY: synth test lint demo bench generate docs

synth: node_modules/.installed
	$(WITH_NODE) node_modules/.bin/cdktf synth

test: .venv/.development node_modules/.installed
	$(WITH_NODE) pytest --numprocesses=auto --maxprocesses=4 --dist=worksteal $(ARGS)

lint: .venv/.development
	"$(BIN)/ruff" check .
	"$(BIN)/ruff" format --check .
	"$(BIN)/mypy"
	"$(BIN)/lint-imports"

demo: .venv/.development node_modules/.installed
	$(WITH_NODE) python -m tests.reference.demo

bench: .venv/.development
	$(WITH_NODE) python -m bench $(ARGS)

generate: .venv/.development
	$(if $(UPSTREAM_DIR),,$(error Set UPSTREAM_DIR to a folder whose crds/ holds upstream's CRDs))
	$(WITH_NODE) python -m constructs_lib.codegen "$(UPSTREAM_DIR)"/crds "$(UPSTREAM_DIR)"/openyurt \
	  "$(UPSTREAM_DIR)"/eksa-packages

docs: .venv/.development
	$(WITH_NODE) python -m scripts.api_reference
	$(WITH_NODE) python -m scripts.code_tables

# What synth needs and no more. requirements.txt only pins the versions here.
.venv/.synth: pyproject.toml requirements.txt
	$(PYTHON) -m venv .venv
	$(PIP) --constraint requirements.txt --editable . cdktf-cdktf-provider-kubernetes py-rattler filelock
	touch $@

.venv/.development: .venv/.synth
	$(PIP) --requirement requirements.txt
	touch $@

node_modules/.installed: package-lock.json | .venv/.synth
	$(WITH_NODE) npm ci --ignore-scripts --no-audit --no-fund --loglevel=error
	touch $@
