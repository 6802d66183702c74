PYTHON ?= python3
BIN := .venv/$(if $(filter Windows_NT,$(OS)),Scripts,bin)
WEB := client/web
HAS_NPM := $(shell npm --version 2>/dev/null)
# The pinned digests and the recordings run in both modes.
ONLY_IN_DEBUG_MODE := $(addprefix tests/proof/test_,blocks.py cases.py equivalence.py ledger.py \
	servers.py) tests/engine/test_debug_mode.py

.PHONY: run test bench soak viewer lint lint-viewer check-python
# Or a venv that failed halfway, as without Debian's python3-venv, would pass for a whole one.
.DELETE_ON_ERROR:

run: .venv/installed viewer
	$(BIN)/clumpsim serve

test: lint viewer
	@# Once, before the workers would each do it.
	$(BIN)/python -c "from clumpsim.kernels import warm_up; warm_up(print)"
	@# In order, so that a worker runs the browser tests together, on one page.
	$(BIN)/pytest -n 2 --dist loadfile --no-loadscope-reorder $(addprefix --ignore=,$(ONLY_IN_DEBUG_MODE))
	@# The debug mode holds for a whole process, and has compiled code of its own.
	CLUMPSIM_DEBUG=1 $(BIN)/python -c "from clumpsim.kernels import warm_up; warm_up(print)"
	CLUMPSIM_DEBUG=1 $(BIN)/pytest -n 2 tests/proof tests/engine/test_debug_mode.py

bench: .venv/installed-dev viewer
	$(BIN)/python -m benchmarks

soak: .venv/installed-dev
	$(BIN)/python -m tests.recording.soak

# It does nothing unless the viewer's sources have changed.
viewer: | .venv/pyvenv.cfg
	@$(BIN)/python scripts/bundle_viewer.py

lint: .venv/installed-dev lint-viewer
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache

ifdef HAS_NPM
lint-viewer: $(WEB)/node_modules/.complete
	cd $(WEB) && npm run --silent check
else
lint-viewer:
	@echo "npm is missing, so the viewer is not checked, bundled or tested"
endif

$(WEB)/node_modules/.complete: $(WEB)/package-lock.json
	cd $(WEB) && npm ci --ignore-scripts --include=dev
	@touch $@

# It does nothing if the venv was made with this Python.
.venv/pyvenv.cfg: check-python
	@$(PYTHON) scripts/make_venv.py $(BIN)/python $(if $(filter file,$(origin PYTHON)),,--chosen)

.venv/installed: pyproject.toml .venv/pyvenv.cfg
	$(BIN)/python -m pip install --quiet --editable .
	@touch $@

.venv/installed-dev: pyproject.toml .venv/pyvenv.cfg
	$(BIN)/python -m pip install --quiet --no-compile --editable ".[dev]"
	@touch $@ .venv/installed
