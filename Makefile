# make demo [PROJECT=path]   install, index a project (this one by default) and ask it some questions
# make test                  install what the tests need and run them
# make soak                  the long forms of the fault and input tests (docs/reliability.md)
# make lint                  ruff, mypy --strict and the check of one-way imports
# make docs                  regenerate docs/reference.md and the tables of languages
# make bench-accuracy [ARGS='gin --show 20']   score call edges against compilers' answers
# make bench [ARGS='speed serve']              measure speed and memory

VENV ?= .venv
PROJECT ?= .
# The first Python on the path that is new enough.
PYTHON ?= $(shell for name in python3 python3.14 python3.13 python3.12 python3.11 python; do \
	$$name -c 'import sys; sys.exit(sys.version_info < (3, 11))' 2>/dev/null && echo $$name && break; done)
BIN := $(VENV)/bin

export PROJECT

.PHONY: demo test soak lint docs bench bench-accuracy

demo: $(VENV)/.installed
	@$(BIN)/python docs/demo.py "$$PROJECT"

test: $(VENV)/.installed-dev
	$(BIN)/pytest -n auto $(TESTS)

soak: $(VENV)/.installed-dev
	SOAK=1 $(BIN)/pytest --timeout 7200 -rsP tests/faults tests/input

lint: $(VENV)/.installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

docs: $(VENV)/.installed
	$(BIN)/python docs/make_reference.py
	$(BIN)/python docs/make_languages.py

bench: $(VENV)/.installed
	@$(BIN)/python bench/performance.py $(ARGS)

bench-accuracy: $(VENV)/.installed
	@$(BIN)/python bench/accuracy.py $(ARGS)

$(BIN)/pip:
	$(or $(PYTHON),$(error codegraphd needs Python 3.11 or later. Install it, or name it: make PYTHON=/path/to/python)) -m venv $(VENV)

$(VENV)/.installed: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --disable-pip-version-check --editable .
	@touch $@

$(VENV)/.installed-dev: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --disable-pip-version-check --editable '.[dev]'
	@touch $@ $(VENV)/.installed
