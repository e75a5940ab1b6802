PYTHON ?= python3
FULL ?= full
IN ?= demo
MEDIAPIPE := $(CURDIR)/.scratch/mediapipe
export PATH := $(CURDIR)/.venv/bin:$(PATH)
ifneq ($(FACESPACE_MIRROR),)
override FACESPACE_MIRROR := $(abspath $(FACESPACE_MIRROR))
export FACESPACE_MIRROR
endif

.PHONY: demo quick full test lint bench ui weights scores

demo: .venv/installed  ## run the pipeline on synthetic data, in the workspace demo/
	.venv/bin/facespace init demo --profile demo --update
	cd demo && dvc repro
	mkdir -p reports && cp -f demo/reports/index.html reports/
	@echo "Open reports/index.html"

quick: .venv/installed  ## run it on the real data sets, with short trainings
	.venv/bin/facespace init quick --profile quick --update
	cd quick && dvc repro --keep-going
	@echo "Open quick/reports/index.html"

full: .venv/installed  ## run it on the real data sets in full
	.venv/bin/facespace init $(FULL) --profile full --update
	cd $(FULL) && dvc repro --keep-going
	@echo "Open $(FULL)/reports/index.html"

test: .venv/installed
	.venv/bin/pytest --numprocesses 2 --dist loadgroup --no-loadscope-reorder

lint: .venv/installed
	.venv/bin/ruff check .
	.venv/bin/ruff format --check .
	.venv/bin/mypy
	.venv/bin/lint-imports

bench: .venv/installed  ## dlib is compiled on the first run; a peer that fails to install is left out
	-.venv/bin/pip install --quiet --constraint constraints.txt --editable ".[bench]"
	-$(PYTHON) -m venv $(MEDIAPIPE) && $(MEDIAPIPE)/bin/pip install --quiet mediapipe==0.10.21
	MEDIAPIPE_PYTHON=$(MEDIAPIPE)/bin/python .venv/bin/python -m benchmarks $(ONLY)

ui: .venv/installed  ## MLflow's pages, on loopback; `make ui IN=full` shows that workspace's runs
	cd $(IN) && facespace ui

weights: .venv/installed  ## ship the full workspace's networks, or ONLY some, unless they are worse
	.venv/bin/python -m facespace.experiments.shipping $(FULL) release $(ONLY); \
		refused=$$?; .venv/bin/python -m tools.manual_tables && exit $$refused

scores: .venv/installed  ## score the shipped networks on that workspace's data, and write the manual's tables
	.venv/bin/python -m facespace.experiments.scoring $(FULL) release
	.venv/bin/python -m tools.manual_tables

.venv/installed: pyproject.toml constraints.txt
	$(PYTHON) -m venv .venv
ifdef TORCH_INDEX  # another build of torch, such as the CPU one
	.venv/bin/pip install --quiet --constraint constraints.txt --no-deps --index-url $(TORCH_INDEX) torch torchvision
endif
	.venv/bin/pip install --quiet --constraint constraints.txt --editable ".[train,dev]"
	touch $@
