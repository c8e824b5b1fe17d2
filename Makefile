PYTHON ?= python3
BIN := .venv/bin

.PHONY: install demo test

install: .venv/installed

.venv/installed: pyproject.toml constraints.txt packages/docente/__init__.py
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --constraint constraints.txt --editable ".[libro,dev]"
	touch $@

demo: install
	$(BIN)/docente demo

test: install
	$(BIN)/ruff check .
	$(BIN)/ruff format --check packages tests benchmarks
	$(BIN)/mypy
	$(BIN)/python -m compileall -q packages
	OMP_NUM_THREADS=1 $(BIN)/pytest --numprocesses 3 --dist loadfile --durations 10
