PYTHON ?= python3
VENV ?= .venv
TORCH ?= torch==2.13.0
OTHER_GRADERS ?= .venv-others
BIN = $(VENV)/bin

.PHONY: demo test test-slow test-torch test-jupyter test-other-graders test-windows lint audit benchmark fuzz translations

demo: $(VENV)/.installed
	@$(BIN)/grade demo

test: $(VENV)/.installed-dev
	$(BIN)/pytest -q -n 3 -m "not slow"

test-slow: $(VENV)/.installed-dev
	$(BIN)/pytest -q -n 3 -m slow

test-torch: $(VENV)/.installed-dev
	$(BIN)/pip install --quiet --disable-pip-version-check '$(TORCH)'
	$(BIN)/pytest -q tests/packages/slow_torch.py tests/reference/slow_torch_layers.py tests/reference/slow_torch_networks.py

test-jupyter: $(VENV)/.installed-dev
	$(BIN)/pip install --quiet --disable-pip-version-check jupyterlab
	$(BIN)/pytest -q tests/practice/slow_jupyter.py tests/practice/slow_colab.py

test-other-graders: $(VENV)/.installed-dev $(OTHER_GRADERS)/.installed
	OTHER_GRADERS=$(OTHER_GRADERS) $(BIN)/pytest -q -n 2 tests/cells/slow_other_graders.py

test-windows:
	tools/test_windows.sh

lint: $(VENV)/.installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache

audit: $(VENV)/.installed-dev
	$(BIN)/grade audit
	$(BIN)/grade audit --course arrays
	$(BIN)/grade audit --course networks
	$(BIN)/grade audit --course cs231n
	$(BIN)/grade audit --course cs231n-a1
	$(BIN)/grade audit --course cs231n-a2

fuzz: $(VENV)/.installed-dev
	$(BIN)/pytest -q -n 2 --hypothesis-profile fuzz tests/fuzz tests/sandbox/test_wire.py

translations: $(VENV)/.installed-dev
	$(BIN)/python -m tools.translations

benchmark: $(VENV)/.installed-dev $(OTHER_GRADERS)/.installed
	$(BIN)/python -m benchmarks.grading
	$(BIN)/python -m benchmarks.watching
	$(BIN)/python -m benchmarks.notebooks
	$(BIN)/python -m benchmarks.classes
	$(BIN)/python -m benchmarks.similar
	OTHER_GRADERS=$(OTHER_GRADERS) $(BIN)/python -m benchmarks.notebook_classes
	$(BIN)/python -m benchmarks.problem_sets
	$(BIN)/python -m benchmarks.neighbours
	$(BIN)/python -m benchmarks.encodings
	for answers in benchmarks/answers/*.toml; do echo $$answers; $(BIN)/python -m benchmarks.diagnosis $$answers || exit; done

$(OTHER_GRADERS)/.installed:
	$(PYTHON) -m venv $(OTHER_GRADERS)
	$(OTHER_GRADERS)/bin/pip install --quiet --disable-pip-version-check nbgrader==0.9.6 otter-grader==7.0.0 \
		ipykernel matplotlib pandas pynose scikit-learn
	@touch $@

$(VENV)/.installed: pyproject.toml
	test -x $(BIN)/pip || $(PYTHON) -m venv $(VENV)
	$(BIN)/pip install --quiet --disable-pip-version-check --editable .
	@touch $@

$(VENV)/.installed-dev: pyproject.toml
	test -x $(BIN)/pip || $(PYTHON) -m venv $(VENV)
	$(BIN)/pip install --quiet --disable-pip-version-check --editable '.[dev]'
	@touch $@ $(VENV)/.installed
