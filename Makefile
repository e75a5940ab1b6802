PYTHON ?= python3
FULL ?= full
export PATH := $(CURDIR)/.venv/bin:$(PATH)
ifneq ($(FACESPACE_MIRROR),)
override FACESPACE_MIRROR := $(abspath $(FACESPACE_MIRROR))
export FACESPACE_MIRROR
endif

.PHONY: demo full test lint bench ui weights

demo: .venv/installed  ## run the pipeline on synthetic data
	.venv/bin/facespace configure --if-changed
	.venv/bin/dvc repro
	@echo "Open reports/index.html"

full: .venv/installed  ## run it on the real data sets, in a workspace of its own
	.venv/bin/facespace init $(FULL) --profile full --update
	cd $(FULL) && dvc repro
	@echo "Open $(FULL)/reports/index.html"

test: .venv/installed
	.venv/bin/pytest

lint: .venv/installed
	.venv/bin/ruff check .
	.venv/bin/ruff format --check .
	.venv/bin/mypy
	.venv/bin/lint-imports

bench: .venv/installed  ## dlib is compiled on the first run; a peer that fails to install is left out
	-.venv/bin/pip install --quiet --constraint constraints.txt --editable ".[bench]"
	.venv/bin/python -m benchmarks $(ONLY)

ui: .venv/installed  ## MLflow's pages, on loopback; `make ui IN=full` shows that workspace's runs
	cd $(or $(IN),.) && facespace ui

weights: .venv/installed  ## copy the full workspace's models into the package
	.venv/bin/python -m facespace.training.ship $(FULL)/models

.venv/installed: pyproject.toml constraints.txt
	$(PYTHON) -m venv .venv
	.venv/bin/pip install --quiet --constraint constraints.txt --editable ".[train,dev]"
	touch $@
