PYTHON ?= python3
VENV := $(CURDIR)/.venv
OLDEST_NEXTFLOW := .tools/nextflow-24.10.0/nextflow
STRICT_NEXTFLOW := .tools/nextflow-25.04.4/nextflow
HAS_JAVA := $(shell java -version >/dev/null 2>&1 && echo yes)
NEXTFLOW := $(or $(shell command -v nextflow),$(OLDEST_NEXTFLOW))
export PATH := $(VENV)/bin:$(PATH)

.PHONY: demo test lint benchmark

demo: .venv/.run $(if $(HAS_JAVA),$(NEXTFLOW))
ifdef HAS_JAVA
	$(NEXTFLOW) run . -profile test --outdir results
else
	@echo "Java was not found, so the demo uses 'vafscope run' in place of Nextflow."
	.venv/bin/vafscope run --input test_data/samplesheet.csv --outdir results
endif
	@echo "Open results/report.html"

test: .venv/.dev $(if $(HAS_JAVA),$(OLDEST_NEXTFLOW) $(STRICT_NEXTFLOW))
	.venv/bin/pytest -n 2 --dist loadfile

lint: .venv/.dev
	.venv/bin/ruff check .
	.venv/bin/ruff format --check .
	.venv/bin/mypy

benchmark: .venv/.dev $(OLDEST_NEXTFLOW)
	.venv/bin/python -m benchmarks

.venv/.run: pyproject.toml
	$(PYTHON) -m venv .venv
	.venv/bin/pip install --quiet --editable .
	touch $@

.venv/.dev: .venv/.run
	.venv/bin/pip install --quiet --editable '.[dev,train]'
	touch $@

.tools/nextflow-%/nextflow:
	tools/install-nextflow $* $(@D)
