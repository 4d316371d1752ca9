PYTHON ?= python3
BIN := .venv/bin

.PHONY: demo test test-every-id test-clip

demo: .venv/base
	$(BIN)/locomanip eval G1Seated-v0 --episodes 100

test: .venv/dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	OMP_NUM_THREADS=1 $(BIN)/pytest --numprocesses 2 --dist worksteal

# The whole contract over every id, which adds several minutes of compiling for MuJoCo Warp.
test-every-id: .venv/dev
	OMP_NUM_THREADS=1 $(BIN)/pytest --numprocesses 2 --every-id tests/contract

# timm needs torchvision and so another torch, of several GB. CLIP comes from Hugging Face.
test-clip:
	$(PYTHON) -m venv runs/clip-venv
	runs/clip-venv/bin/pip install --quiet pytest --editable ".[clip]"
	runs/clip-venv/bin/pytest tests/test_diffusion.py -k clip

$(BIN)/pip:
	$(PYTHON) -m venv .venv

.venv/base: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --editable .
	touch $@

# Tests run on one known torch. On Linux they render through EGL, which pip cannot install.
.venv/dev: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet torch==2.13.0 --editable ".[dev]"
	if command -v apt-get >/dev/null && ! dpkg -s libegl1 libgl1-mesa-dri libgl1 >/dev/null 2>&1; then \
		sudo=$$([ $$(id -u) = 0 ] || echo sudo); \
		$$sudo apt-get update -qq && $$sudo apt-get install -qq -y libegl1 libgl1-mesa-dri libgl1; \
	fi
	touch $@
