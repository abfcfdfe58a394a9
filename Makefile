PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
READY := $(VENV)/.installed

.PHONY: check test docs test-docs lint lowest benchmark

check: $(READY)
	$(BIN)/submetric check $(ARGS)

test: $(READY)
	$(BIN)/pytest -n auto --dist worksteal $(ARGS)

docs: $(READY)
	rm -rf build/manual
	$(BIN)/sphinx-build --quiet --fail-on-warning docs build/manual
	@echo "Open build/manual/index.html"

test-docs: docs
	$(BIN)/pytest proofs_tests/docs/in_browser.py

lint: $(READY)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy --strict
	$(BIN)/lint-imports

lowest:
	PYTHON=$(PYTHON) .ci/lowest $(ARGS)

benchmark: $(READY)
	$(BIN)/python checks/benchmarks/growth.py
	$(BIN)/python checks/benchmarks/relaxed_growth.py
	$(BIN)/python checks/benchmarks/suite_speed.py
	$(BIN)/python checks/benchmarks/suite_time.py
	$(BIN)/python checks/benchmarks/cluster_speed.py --mutants
	$(BIN)/python checks/benchmarks/all_pairs.py
	$(BIN)/python checks/benchmarks/conform_speed.py
	$(BIN)/python checks/benchmarks/ruler_targets.py --without-soe
	$(BIN)/python checks/benchmarks/study_speed.py
	$(BIN)/python checks/benchmarks/study_undo.py
	$(BIN)/python checks/benchmarks/audit_memory.py
	$(BIN)/python checks/benchmarks/audit_errors.py
	$(BIN)/python checks/benchmarks/population_speed.py
	$(BIN)/python checks/benchmarks/repair_speed.py
	$(BIN)/python checks/benchmarks/columns_pooling.py
	$(BIN)/python checks/benchmarks/slips_caught.py --parts 1

$(READY): pyproject.toml
	$(PYTHON) -m venv $(VENV)
	$(BIN)/python -m pip install --quiet --disable-pip-version-check --editable '.[dev]'
	touch $@
