PYTHON ?= python3
VENV := $(CURDIR)/.venv
OLDEST_NEXTFLOW := .tools/nextflow-24.10.0/nextflow
STRICT_NEXTFLOW := .tools/nextflow-25.04.4/nextflow
HAS_JAVA := $(shell java -version >/dev/null 2>&1 && echo yes)
NEXTFLOW := $(or $(shell command -v nextflow),$(OLDEST_NEXTFLOW))
export PATH := $(VENV)/bin:$(PATH)

.PHONY: demo test expected lint benchmark fuzz test-containers test-images test-apptainer test-slurm test-conda lint-galaxy test-galaxy

demo: .venv/.run $(if $(HAS_JAVA),$(NEXTFLOW))
ifdef HAS_JAVA
	$(NEXTFLOW) run . -profile test --outdir results
else
	@echo "Java was not found, so the demo uses 'vafscope run' in place of Nextflow."
	.venv/bin/vafscope run --input test_data/samplesheet.csv --outdir results
endif
	@echo "Open results/report.html"

test: .venv/.dev .tools/multiqc/.installed $(if $(HAS_JAVA),$(OLDEST_NEXTFLOW) $(STRICT_NEXTFLOW))
	.venv/bin/pytest -n 2 --dist loadfile

expected: .venv/.run
	folder=$$(mktemp -d) && .venv/bin/vafscope run --input test_data/samplesheet.csv --outdir "$$folder" && cd "$$folder" \
		&& cp --parents summary.tsv samples/*/result.json samples/*/clones.tsv samples/*/mutations.tsv.gz "$(CURDIR)/tests/expected"

lint: .venv/.dev
	.venv/bin/ruff check .
	.venv/bin/ruff format --check .
	.venv/bin/mypy
	.venv/bin/lint-imports --no-cache --no-logo

benchmark: .venv/.dev $(OLDEST_NEXTFLOW)
	.venv/bin/python -m benchmarks

fuzz: .venv/.dev
	.venv/bin/pip install --quiet atheris
	.venv/bin/python -m tests.fuzz

# The targets below need root on Debian 12, and the packages that docs/development.md lists.
test-containers: .venv/.dev $(OLDEST_NEXTFLOW)
	.venv/bin/pytest tests/system/test_podman.py

test-images: .venv/.dev $(OLDEST_NEXTFLOW)
	.venv/bin/pytest tests/system/test_other_images.py

test-apptainer: .venv/.dev $(OLDEST_NEXTFLOW) $(if $(shell command -v apptainer),,.tools/apptainer)
	PATH="$$PATH:$(CURDIR)/.tools/apptainer/bin" .venv/bin/pytest tests/system/test_apptainer.py

test-slurm: .venv/.dev $(OLDEST_NEXTFLOW)
	.venv/bin/pytest tests/system/test_slurm.py

test-conda: .venv/.dev $(OLDEST_NEXTFLOW)
	.venv/bin/pytest tests/system/test_conda.py

lint-galaxy: .tools/planemo/.installed
	.tools/planemo/bin/planemo lint --fail_level warn galaxy/*.xml

test-galaxy: lint-galaxy .venv/.dev .tools/conda .tools/galaxy/.installed
	.venv/bin/pytest tests/system/test_galaxy.py

.venv/.run: pyproject.toml
	$(PYTHON) -m venv .venv
	.venv/bin/pip install --quiet --editable .
	.venv/bin/python -m compileall -q src
	touch $@

.venv/.dev: .venv/.run
	.venv/bin/pip install --quiet --editable '.[dev,train]'
	touch $@

.tools/nextflow-%/nextflow:
	tools/install-nextflow $* $(@D)

.tools/apptainer:
	micromamba create --quiet --yes --prefix $(CURDIR)/$@ --channel conda-forge apptainer

.tools/conda:
	micromamba create --quiet --yes --prefix $(CURDIR)/$@ --channel conda-forge conda conda-build

# Each of these programs pins its own dependencies, so each gets its own environment.
.tools/%/.installed: | .venv/.run
	.venv/bin/pip install --quiet uv
	.venv/bin/uv venv --quiet --clear --python .venv/bin/python $(@D)
	.venv/bin/uv pip install --quiet --python $(@D)/bin/python $*
	touch $@
