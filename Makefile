PYTHON ?= python3
EXTRAS ?= dev
BIN := .venv/bin
# uv does not read pip's settings, so pass on the ones that say where packages are. Nor does it compile bytecode
# unasked, without which every start is twice as slow wherever PYTHONDONTWRITEBYTECODE is set.
INSTALL := $(BIN)/uv pip install --quiet --compile-bytecode --python $(BIN)/python --constraint constraints.txt \
	$(foreach links,$(PIP_FIND_LINKS),--find-links "$(links)") \
	$(if $(PIP_INDEX_URL),--default-index "$(PIP_INDEX_URL)")

.PHONY: install demo test test-servers lint benchmark

install: .venv/.installed-$(EXTRAS)

.venv/.installed-$(EXTRAS): pyproject.toml constraints.txt
	@$(PYTHON) -c 'import sys; sys.exit(0 if (3, 11) <= sys.version_info < (3, 14) else \
		"io-pipeline needs Python 3.11 to 3.13: try make PYTHON=python3.13")'
	test -x $(BIN)/python || $(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet uv
	$(INSTALL) --editable ".[$(EXTRAS)]"
	$(BIN)/python -m compileall -q io_pipeline
	touch $@

demo: install
	$(BIN)/io-pipeline demo

PYTEST := $(BIN)/pytest --numprocesses 2 --dist loadfile --no-loadscope-reorder -rs
# These drive a browser, start a cluster with Postgres, put a home through many runs or read real data. Each takes about a minute or more.
SERVER_TESTS := $(addprefix io_pipeline_tests/,operating report/test_pages.py ingest/test_real_samples.py scoring/test_real_operations.py)

test: install
	$(PYTEST) $(addprefix --ignore=,$(SERVER_TESTS)) $(TESTS)

test-servers: install
	$(PYTEST) $(SERVER_TESTS)

lint: install
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/sqlfluff lint --processes 2 sql

benchmark: install
	$(INSTALL) --editable ".[benchmarks]"
	$(BIN)/python -m benchmarks
