PYTHON ?= python3
BIN := .venv/bin
INSTALLED := .venv/installed

.PHONY: install demo test lint lock

install: $(INSTALLED)

$(INSTALLED): pyproject.toml requirements.txt
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Ostwald needs Python 3.11 or later: set PYTHON=")'
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --no-compile --constraint requirements.txt --editable '.[dev]'
	@# On every core, unlike pip. A few libraries ship files that are not meant to compile.
	@$(BIN)/python -W ignore -m compileall -qq -j0 .venv/lib || true
	touch $@

# Fit the water model from the committed labels, and search for ices with it.
demo: install
	$(BIN)/ostwald fit data/labels/water out=results/demo/model
	$(BIN)/ostwald csp O model=results/demo/model experiment=demo out=results/demo

test: install
	$(BIN)/ostwald engines install all ambertools sevennet chgnet mace uma
	$(BIN)/pytest --numprocesses=auto --maxprocesses=4 --dist=loadfile

lint: install
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

# Needs uv. The pins hold for every platform and Python version, and name no download address.
lock:
	uv pip compile pyproject.toml --extra dev --universal --python-version 3.11 --no-header --no-annotate --quiet -o requirements.txt
