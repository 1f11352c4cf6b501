# A thin layer over the CMake presets. Each target first installs whatever it needs and lacks.
PYTHON := .venv/bin/python
WITH_PYTHON := -DGIVEORTAKE_PYTHON=ON -DPython_EXECUTABLE=$(CURDIR)/$(PYTHON)

.PHONY: all run test lint sanitize run-address run-address-host run-thread fuzz bench bench-site calibrate gpu-check gpu-pack site test-site wheel deb clean packages

all: packages
	cmake --preset default
	cmake --build build --target giveortake giveortake_library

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
	@tools/install-packages test pages latex
	cmake --preset tests $(WITH_PYTHON)
	cmake --build build
	ctest --test-dir build --output-on-failure --parallel 2
	$(PYTHON) -m pytest

site:
	@tools/install-packages site
	tools/build-site

test-site: all site .venv/installed
	@tools/install-packages pages firefox
	build-site/tools/bin/actionlint
	$(PYTHON) -m pytest -m site

lint: packages .venv/installed
	@tools/install-packages test lint
	cmake --preset lint $(WITH_PYTHON)
	tools/lint

sanitize: packages
	@tools/install-packages test
	cmake --preset address
	cmake --build build-address --target unit_tests
	cmake --preset thread
	cmake --build build-thread --target unit_tests
	$(MAKE) --no-print-directory --jobs 3 --output-sync run-address run-address-host run-thread

# In two parts, so that no core is idle at the end.
NOT_SLOW := ~[reference]~[statistics]~[long]
run-address:
	build-address/tests/unit_tests '~[host]$(NOT_SLOW)'

run-address-host:
	build-address/tests/unit_tests '[host]$(NOT_SLOW)'

# ThreadSanitizer cannot start under the address randomisation of recent kernels, hence setarch.
run-thread:
	setarch -R build-thread/tests/unit_tests '[kernels]~[long],[backends],[cuda]'

FUZZ_SECONDS ?= 600
fuzz: packages
	@tools/install-packages fuzz
	cmake --preset fuzz
	cmake --build build-fuzz --target fuzzers
	ls tests/fuzz/seeds | xargs -P "$$(nproc)" -I @ sh -c 'mkdir -p build-fuzz/corpus/@ && \
	  build-fuzz/tests/fuzz/fuzz_@ -max_total_time=$(FUZZ_SECONDS) -timeout=20 -verbosity=0 -print_funcs=0 -print_final_stats=1 \
	    -artifact_prefix=build-fuzz/@- build-fuzz/corpus/@ tests/fuzz/seeds/@'

bench: packages .venv/installed
	@tools/install-packages test bench
	$(PYTHON) -m pip install --quiet --disable-pip-version-check -r benchmarks/requirements.txt
	cmake --preset benchmarks
	cmake --build build --target giveortake fused
	$(PYTHON) benchmarks/bench.py

bench-site: all site .venv/installed
	@tools/install-packages pages
	$(PYTHON) benchmarks/pages.py

# The second build takes in any range that has moved.
calibrate: all .venv/installed
	$(PYTHON) -m calibration
	cmake --build build --target giveortake

gpu-check: packages
	@tools/install-packages test
	cmake --preset tests -DGIVEORTAKE_BENCHMARKS=ON
	cmake --build build --target gpu_programs
	tools/gpu-check $(STEPS)

gpu-pack: packages
	@tools/install-packages test
	cmake --preset package
	cmake --build build-package --target gpu_programs
	tools/gpu-pack build-package

wheel:
	tools/build-wheel

deb: packages
	@tools/install-packages test deb
	cmake --preset package
	cmake --build build-package --target giveortake giveortake_library
	cpack --config build-package/CPackConfig.cmake -B dist

clean:
	rm -rf build build-* dist
