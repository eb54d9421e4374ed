PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
INSTALLED := $(VENV)/.installed

.PHONY: run test lint tables ci install

run: install  ## The quick-start study
	$(BIN)/imbrun run configs/quickstart.yaml

test: install
	$(BIN)/pytest

lint: install
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

tables: install  ## The papers' tables, into results/
	$(BIN)/imbrun tables
	$(BIN)/python scripts/ssc_rifid_toy.py

ci: lint test
	$(BIN)/python scripts/check_install.py

install: $(INSTALLED)

$(INSTALLED): pyproject.toml constraints.txt
	$(PYTHON) -m venv $(VENV)
	$(BIN)/python -m pip install --quiet --constraint constraints.txt --editable '.[dev]'
	touch $@
