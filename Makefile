PYTHON ?= python3
BIN := .venv/bin

.PHONY: demo system test test-gpu test-clip test-learners test-mjlab

demo: .venv/base
	$(BIN)/locomanip eval G1Seated-v0 --episodes 100

# Without cached bytecode, each program that a test starts would compile its imports again.
test:
	$(MAKE) --jobs=2 .venv/dev system
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	PYTHONDONTWRITEBYTECODE= OMP_NUM_THREADS=1 $(BIN)/pytest --numprocesses 2 --dist worksteal

# Every id on CUDA against the CPU, into runs/gpu.json. ARGS="--device warp-cpu" needs no GPU.
test-gpu:
	@$(if $(findstring warp-cpu,$(ARGS)),true,nvidia-smi --list-gpus 2>/dev/null) || { \
		echo 'No NVIDIA GPU was found. To rehearse: make test-gpu ARGS="--device warp-cpu"' >&2; \
		exit 1; }
	$(MAKE) .venv/dev
	OMP_NUM_THREADS=1 $(BIN)/python -m benchmarks.gpu $(ARGS)

# timm needs torchvision and so another torch, of several GB. CLIP comes from Hugging Face.
test-clip:
	$(PYTHON) -m venv runs/clip-venv
	runs/clip-venv/bin/pip install --quiet pytest --editable ".[clip]"
	runs/clip-venv/bin/pytest tests/test_diffusion.py -k clip

# TorchRL wants an older tensordict than the rest, so these go beside the environment.
test-learners: .venv/dev
	$(BIN)/pip install --quiet --upgrade --no-deps --target runs/learners \
		skrl==2.1.1 torchrl==0.15.0 tensordict==0.15.7 hoptorch pyvers
	PYTHONPATH=$(CURDIR)/runs/learners $(BIN)/pytest tests/test_other_learners.py

# mjlab pins an older MuJoCo, so its example has an environment of its own.
test-mjlab: examples/mjlab/.venv/ready
	cd examples/mjlab && .venv/bin/pytest

examples/mjlab/.venv/ready: examples/mjlab/pyproject.toml .venv/base
	$(BIN)/locomanip export G1Seated-v0 examples/mjlab/scene.xml --force
	$(PYTHON) -m venv $(@D)
	$(@D)/bin/pip install --quiet torch==2.13.0 pytest --editable examples/mjlab
	touch $@

$(BIN)/pip:
	$(PYTHON) -m venv .venv

.venv/base: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --editable .
	touch $@

# Tests run on one known torch.
.venv/dev: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --no-compile torch==2.13.0 --editable ".[dev]"
	touch $@

# They compile terms, and render through EGL, on an X server and in Chromium. pip has none of that.
SYSTEM := g++ libegl1 libgl1-mesa-dri libgl1 chromium xvfb xauth
system:
	@if command -v apt-get >/dev/null && ! dpkg -s $(SYSTEM) >/dev/null 2>&1; then \
		sudo=$$([ $$(id -u) = 0 ] || echo sudo); \
		$$sudo apt-get update -qq && $$sudo apt-get install -qq -y --no-install-recommends $(SYSTEM); \
	fi
