# A thin layer over the CMake presets. Each target first installs whatever it needs and lacks.
PYTHON := .venv/bin/python

.PHONY: all run test lint sanitize bench gpu-check gpu-pack clean packages

all: packages
	cmake --preset default
	cmake --build build --target giveortake

packages:
	@tools/install-packages build

run: all
	@mkdir -p results
	build/giveortake run deepseek-v3 -o results/deepseek-v3.h5
	build/giveortake run llama-3.1-405b -o results/llama-3.1-405b.h5

.venv/installed: tools/requirements.txt
	@tools/install-packages python
	python3 -m venv .venv
	$(PYTHON) -m pip install --quiet --disable-pip-version-check -r $<
	@touch $@

test: packages .venv/installed
	@tools/install-packages test pages
	cmake --preset tests
	cmake --build build
	ctest --test-dir build --output-on-failure --parallel 2
	$(PYTHON) -m pytest

lint: packages .venv/installed
	@tools/install-packages test lint
	tools/lint

# ThreadSanitizer cannot start under the address randomisation of recent kernels, hence setarch.
sanitize: packages
	@tools/install-packages test
	cmake --preset address
	cmake --build build-address --target unit_tests
	build-address/tests/unit_tests '~[reference]~[statistics]'
	cmake --preset thread
	cmake --build build-thread --target unit_tests
	setarch -R build-thread/tests/unit_tests '[kernels],[backends],[cuda]'

bench: packages .venv/installed
	@tools/install-packages bench
	$(PYTHON) -m pip install --quiet --disable-pip-version-check -r benchmarks/requirements.txt
	cmake --preset benchmarks
	cmake --build build --target giveortake fused
	$(PYTHON) benchmarks/bench.py

gpu-check: packages
	@tools/install-packages test
	cmake --preset tests -DGIVEORTAKE_BENCHMARKS=ON
	cmake --build build --target gpu_programs
	tools/gpu-check

gpu-pack: packages
	@tools/install-packages test
	cmake --preset package
	cmake --build build-package --target gpu_programs
	tools/gpu-pack build-package

clean:
	rm -rf build build-address build-package build-thread
