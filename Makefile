PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
OFFLINE := IMBRUN_OFFLINE=1 $(BIN)/imbrun
INSTALLED := $(VENV)/.installed

.PHONY: run test lint tables verify bench bench-all ci install

run: install  ## The quick-start study
	$(BIN)/imbrun run configs/quickstart.yaml

test: install
	$(BIN)/pytest --numprocesses 2

lint: install
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

tables: install  ## The papers' tables and the example studies, into results/
	$(BIN)/imbrun tables
	$(BIN)/python scripts/ssc_rifid_toy.py
	$(BIN)/imbrun run configs/keel.yaml
	$(BIN)/imbrun run configs/robustness.yaml
	$(BIN)/python scripts/auto_papers.py

verify: install  ## Some cheap cells of each study against results/, and a slice of each paper's
	$(OFFLINE) verify results/s2maid --cells 5 --dataset glass
	$(OFFLINE) verify results/ssc_rifid --cells 8 --dataset wine
	$(OFFLINE) verify results/mmpcc --cells 5 --dataset haberman
	$(OFFLINE) verify results/multi_imbalance --cells 8 --dataset wine
	$(OFFLINE) verify results/keel --cells 19 --dataset keel/glass4
	$(OFFLINE) verify results/robustness --cells 8 --dataset wine
	$(OFFLINE) tables --quick >/dev/null
	$(BIN)/python scripts/ssc_rifid_toy.py results/quick/ssc_rifid/figures

bench: install  ## Whole studies against a scikit-learn script
	$(BIN)/python scripts/benchmarks/bench.py

bench-all: bench  ## Also each method, reader and command, and how a run grows
	$(BIN)/python scripts/benchmarks/time_methods.py
	$(BIN)/python scripts/benchmarks/time_readers.py
	$(BIN)/python scripts/benchmarks/time_commands.py
	$(BIN)/python scripts/benchmarks/bench_scale.py
	$(BIN)/python scripts/benchmarks/time_auto.py

ci: lint test verify
	$(BIN)/python scripts/check_install.py

install: $(INSTALLED)

$(INSTALLED): pyproject.toml constraints.txt
	$(PYTHON) -m venv $(VENV)
	$(BIN)/python -m pip install --quiet --constraint constraints.txt --editable '.[dev]'
	touch $@
