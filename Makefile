PYTHON ?= $(shell command -v python$(file < .python-version) || echo python3)
BIN := .venv/bin
INSTALL := $(BIN)/pip install --quiet --disable-pip-version-check --constraint constraints.txt

.PHONY: run test check constraints

# Options go in ARGS: make run ARGS="--port 8001"
run: .venv/installed
	@$(BIN)/ocrsite serve $(ARGS)

test: .venv/installed-dev
	$(BIN)/pytest --numprocesses auto --maxprocesses 4 $(ARGS)

check: .venv/installed-dev
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/lint-imports
	$(BIN)/mypy

# Pin the versions that are installed. PyTorch's own pins choose its CUDA libraries.
constraints:
	$(BIN)/pip freeze --exclude-editable | sed -E 's/\+.*//; /^(nvidia|cuda|triton|uv==)/d' > constraints.txt

$(BIN)/pip:
	@$(PYTHON) -c 'import sys; sys.version_info < (3, 14) and sys.exit("ocrsite needs Python 3.14: make run PYTHON=/path/to/python3.14")'
	$(PYTHON) -m venv .venv

.venv/installed: pyproject.toml constraints.txt | $(BIN)/pip
	@echo "Installing into .venv. The first time takes a few minutes."
	$(INSTALL) --editable .
	@touch $@

.venv/installed-dev: pyproject.toml constraints.txt | $(BIN)/pip
	$(INSTALL) --editable '.[dev]'
	@touch $@ .venv/installed
