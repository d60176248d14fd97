# make tutorial [CASE=nozzle]    run a case of tutorials/
# make test [ARGS=tests/files]   run the tests
# make lint                      check format, style and types
# make check-packages            install and use a wheel, an sdist and the last commit
# make env                       only create the environment, in .env

CASE := flexible-blade
ARGS :=
ENV := .env
# A shell function, as `conda init` defines, is not seen here; its program is, through *_EXE.
CONDA ?= $(shell command -v micromamba || command -v mamba || command -v conda \
	|| echo "$${MAMBA_EXE:-$$CONDA_EXE}")

conda = CONDA_CHANNEL_PRIORITY=strict CONDA_ALWAYS_YES=true MAMBA_ALWAYS_YES=true "$(CONDA)"
browser = $(abspath $(ENV))/browser
in_env = PATH="$(abspath $(ENV))/bin:$$PATH" PYTHONNOUSERSITE=1
install = $(in_env) python -m pip install --quiet --root-user-action=ignore --editable

.PHONY: tutorial test lint check-packages env clean

tutorial: env
	@$(in_env) exec python -m tutorials "$(CASE)"

test: $(ENV)/.dev $(ENV)/.browser
	$(in_env) python -m pytest $(ARGS)

lint: $(ENV)/.dev
	$(in_env) ruff format --check .
	$(in_env) ruff check .
	$(in_env) mypy

check-packages: $(ENV)/.dev $(ENV)/newer/bin/python
	$(in_env) .ci/check-packages "$(abspath $(ENV))/newer/bin/python"

env: $(ENV)/.package

clean:
	for script in tutorials/*/clean.sh; do "$$script"; done

$(ENV)/.created: environment.yml
	@test -n "$(CONDA)" || { echo "Put micromamba, mamba or conda on the PATH first." >&2; exit 1; }
	if [ -d "$(ENV)/conda-meta" ]; then rm -rf "$(ENV)"; fi
	PYTHONNOUSERSITE=1 $(conda) env create --prefix "$(abspath $(ENV))" --file environment.yml
	@touch $@

$(ENV)/.package: $(ENV)/.created pyproject.toml
	$(install) ".[all]"
	@touch $@

$(ENV)/.dev: $(ENV)/.package
	$(install) ".[dev]"
	@touch $@

# In a prefix of its own, so that its libraries are put before the system's for the browser alone.
$(ENV)/.browser: $(ENV)/.created tests/browser.yml
	rm -rf "$(browser)"
	$(conda) env create --prefix "$(browser)" --file tests/browser.yml
	for program in firefox geckodriver; do \
		printf '#!/bin/sh\nLD_LIBRARY_PATH="%s/lib" exec "%s/bin/%s" "$$@"\n' \
			"$(browser)" "$(browser)" $$program > "$(ENV)/bin/$$program"; \
		chmod +x "$(ENV)/bin/$$program"; \
	done
	@touch $@

$(ENV)/newer/bin/python: | $(ENV)/.created
	$(conda) create --prefix "$(abspath $(ENV))/newer" --override-channels --channel conda-forge \
		python=3.14
