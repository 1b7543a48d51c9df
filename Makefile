# The commands that people type. CMakeLists.txt describes the build.
BUILD ?= build
CMAKE_FLAGS ?=
KERNELS ?= 2000
SEED ?= 1
BENCH ?=
INPUTS ?= 5000000
ROUNDS ?= 9
PEERS ?=
EXTENT ?= full
PREFIX ?= /usr/local

CTEST = ctest --test-dir "$(BUILD)" --parallel "$$(nproc)" --output-on-failure --no-tests=error
# Slow runs of programs that `make test` has in another form.
MORE_TESTS = ^(device|math|hip)\..*(\.O0\.|sse4\.2)|^(device|fortran)\..*\.check$$|^nvidia\.device\.|^generator\.quick|_with_meson

.PHONY: all install package demo test test-more test-sanitizers test-arm test-install test-conda outside-tests \
	fuzz fuzz-sweep fuzz-constructs fuzz-selectors fuzz-ptx bench bench-threading bench-core bench-loops \
	bench-fortran bench-cuda bench-check bench-coverage bench-filters bench-compile lint format clean configure
.NOTPARALLEL:

all: configure
	@scripts/install-translator.sh "$(BUILD)"
	cmake --build "$(BUILD)"

configure: packages-build
	cmake -G Ninja -S . -B "$(BUILD)" --log-level=WARNING $(CMAKE_FLAGS)

install: all
	cmake --install "$(BUILD)" --prefix "$(PREFIX)"
	cmake --install "$(BUILD)" --prefix "$(PREFIX)" --component translator

package: packages-package all
	cmake --build "$(BUILD)" --target package

demo: configure
	cmake --build "$(BUILD)" --target example_nbody heddle_opencl
	"$(BUILD)/examples/nbody"

test: packages-test all
	$(CTEST) --exclude-regex '$(MORE_TESTS)'

test-more: packages-test all
	$(CTEST) --tests-regex '$(MORE_TESTS)'

test-sanitizers: packages-test all
	tests/sanitizers.sh "$(BUILD)"

test-arm: packages-roots all
	tests/arm/run.sh "$(BUILD)" "$(EXTENT)"

test-install: packages-build packages-package
	tests/install/run.sh

test-conda: packages-roots
	tests/install/conda.sh "$(BUILD)/conda"

outside-tests: packages-outside all
	tests/outside/run.sh "$(BUILD)" "$(EXTENT)"

fuzz: configure
	cmake --build "$(BUILD)" --target heddle_fuzz
	"$(BUILD)/tests/generator/heddle-fuzz" run "$(SEED)" "$(KERNELS)"

fuzz-constructs: packages-test all
	python3 tests/repairs/combinations.py "$(BUILD)/bin/heddle" clang-22 "$(SEED)" "$(KERNELS)"

fuzz-sweep: configure
	cmake --build "$(BUILD)" --target heddle_fuzz
	"$(BUILD)/tests/generator/heddle-fuzz" sweep "$(SEED)" "$(KERNELS)"

fuzz-selectors: packages-test configure
	cmake --build "$(BUILD)" --target fuzz_selectors
	"$(BUILD)/tests/programs/fuzz_selectors" -dict=tests/libraries/selectors.dict -seed="$(SEED)" \
		-runs="$(INPUTS)" -artifact_prefix="$(BUILD)/" -verbosity=0 -print_final_stats=1

fuzz-ptx: packages-test configure
	cmake --build "$(BUILD)" --target fuzz_ptx
	"$(BUILD)/tests/programs/fuzz_ptx" -dict=tests/cuda/ptx.dict -seed="$(SEED)" \
		-runs="$(INPUTS)" -artifact_prefix="$(BUILD)/" -verbosity=0 -print_final_stats=1

bench: packages-bench configure
	cmake --build "$(BUILD)" --target heddle_bench
	"$(BUILD)/bench/heddle-bench" $(BENCH)

bench-threading: packages-bench configure
	cmake --build "$(BUILD)" --target heddle_bench_threading
	bench/threading/race.sh "$(BUILD)/bench/threading" "$$(nproc)" "$(ROUNDS)"

bench-core: all
	bench/core/run.sh "$(BUILD)"

bench-loops: packages-bench all
	bench/loops/race.py "$(BUILD)/bin/heddle" c "$(ROUNDS)"

bench-fortran: packages-bench all
	bench/loops/race.py "$(BUILD)/bin/heddle" fortran "$(ROUNDS)"

bench-cuda: packages-test all
	"$(BUILD)/bin/heddle" nvcc -O2 bench/cuda/libraries.cu -lcublas -lopenblas -o "$(BUILD)/bench/cuda-libraries"
	"$(BUILD)/bench/cuda-libraries"

bench-check: all
	bench/check/slowdown.py "$(BUILD)/bin/heddle"

bench-coverage: all
	bench/coverage/race.sh "$(BUILD)/bin/heddle"

bench-filters: packages-outside all
	bench/filters/filters.py "$(BUILD)/bin/heddle" $(PEERS)

bench-compile: all
	bench/compile_time.sh "$(BUILD)"

# The build comes first because some sources include generated files.
lint: packages-lint packages-test packages-bench all
	scripts/lint.sh check "$(BUILD)"

format: packages-lint
	scripts/lint.sh format

clean:
	rm -rf "$(BUILD)"

packages-%:
	@scripts/install-packages.sh $*
