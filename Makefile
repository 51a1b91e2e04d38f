PYTHON ?= python3
BIN := .venv/bin
FRONT_END := $(shell find frontend -name node_modules -prune -o -type f -print)

.PHONY: install demo test lint lint-front-end

install: .venv/installed

# Installing also builds the front end, with a Node of its own.
.venv/installed: pyproject.toml $(FRONT_END)
	@$(PYTHON) -c 'import sys; sys.version_info >= (3, 11) or sys.exit("Capsight needs Python 3.11 or later. Name one: make PYTHON=python3.12")'
	test -x $(BIN)/pip || $(PYTHON) -m venv .venv
	$(BIN)/pip install --editable '.[dev]'
	touch $@

demo: install
	$(BIN)/capsight demo $(ARGS)

test: install
	$(BIN)/pytest --numprocesses auto --maxprocesses 4 --dist loadfile $(ARGS)

lint: install
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

# This alone needs Node.
lint-front-end:
	cd frontend && npm ci && npm run lint && npm run check && npm test
