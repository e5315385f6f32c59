# Linters, sanitizers and fuzzers.

LINT_BIN := $(DEPS)/lint/bin
ours = $(filter-out build/% $(BUILD)/% results/%,$(wildcard $(foreach name,$1,$(name) */$(name) */*/$(name))))
CODE := $(call ours,*.cpp *.hpp *.cu *.cuh)
PYTHON_SOURCE := $(foreach file,$(call ours,*.py),$(if $(filter test_%,$(notdir $(file))),,$(file)))
TIDY := $(addprefix tidy/,$(filter-out examples/%,$(filter %.cpp,$(CODE))))

# Gives clang's tools the standard library of $(CXX), where they might find an older one.
SAME_LIBRARY = --gcc-install-dir=$(dir $(shell $(CXX) -print-libgcc-file-name))

.PHONY: lint lint-text format $(TIDY)
lint: lint-text $(TIDY)

$(DEPS)/lint.stamp: util/make/lint-requirements.txt

lint-text: $(DEPS)/lint.stamp
	$(Q)$(LINT_BIN)/clang-format --dry-run --Werror $(CODE)
	$(Q)$(LINT_BIN)/ruff check --quiet .
	$(Q)$(LINT_BIN)/ruff format --check --quiet .
	$(Q)$(LINT_BIN)/mypy --no-error-summary $(PYTHON_SOURCE)
	$(Q)$(LINT_BIN)/shellcheck $(call ours,*.sh) $(wildcard .ci/*)

# clang-tidy lags the toolkit, so .cu files are held to nvcc's and g++'s warnings instead (WERROR=1).
$(TIDY): tidy/%: $(DEPS)/lint.stamp $(DEPS)/headers.stamp $(DEPS)/gtest.stamp
	@echo "TIDY $*"
	$(Q)$(LINT_BIN)/clang-tidy --quiet $* -- $(filter-out -W%,$(ALL_CXXFLAGS)) $(SAME_LIBRARY) \
	  -idirafter $(shell $(CXX) -print-file-name=include)

format: $(DEPS)/lint.stamp
	$(Q)$(LINT_BIN)/clang-format -i $(CODE)
	$(Q)$(LINT_BIN)/ruff format --quiet .

.PHONY: sanitize fuzz
sanitize: $(DEPS)/python.stamp
	$(Q)ASAN_OPTIONS=protect_shadow_gap=0:allocator_may_return_null=1 GTEST_FILTER='-*Huge*' \
	  $(MAKE) --no-print-directory BUILD=$(BUILD)/sanitize SANITIZE=1 CXXFLAGS='-O1 -D_GLIBCXX_ASSERTIONS' test
	$(Q)if nvidia-smi -L >/dev/null 2>&1; then $(MAKE) --no-print-directory tests && util/sanitize_gpu.sh $(TESTS); \
	  else echo "No GPU: compute-sanitizer was not run."; fi

# libFuzzer comes with clang, which compiles the host code here; device code is linked in as it is.
FUZZ_SECONDS ?= 60
FUZZ_CXX ?= clang++-22
FUZZERS := $(basename $(wildcard */fuzz_*.cpp))
FUZZ_FLAGS = -std=c++23 -O1 -g1 -D_GLIBCXX_ASSERTIONS $(SAME_LIBRARY) $(INCLUDES) $(addprefix -isystem ,$(CUDA_INCLUDE)) -fopenmp \
             -fsanitize=address,undefined,fuzzer-no-link -fno-sanitize-recover=all
fuzzed = $(patsubst $(BUILD)/obj/%.cpp.o,$(BUILD)/fuzz/%.o,$(call parts,$1) $(call objects,$(call library,util)))

.PHONY: $(FUZZERS)
.PRECIOUS: $(BUILD)/fuzz/%.o
fuzz: $(FUZZERS)

$(BUILD)/fuzz/%.o: %.cpp | $(DEPS)/headers.stamp
	@mkdir -p $(@D) && echo "FUZZ $<"
	$(Q)$(FUZZ_CXX) $(FUZZ_FLAGS) -MMD -MP -c $< -o $@

$(FUZZERS:%=$(BUILD)/fuzz/%): $(BUILD)/fuzz/%: $(BUILD)/fuzz/%.o $$(call fuzzed,$$(*D)) $(BUILD)/obj/build_info.o
	$(Q)$(FUZZ_CXX) $(FUZZ_FLAGS) -fsanitize=fuzzer $^ $(addprefix -L,$(CUDA_LIB)) $(LDLIBS) -o $@

$(FUZZERS): %: $(BUILD)/fuzz/%
	@mkdir -p $<.corpus
	$(Q)$< -max_total_time=$(FUZZ_SECONDS) -max_len=1024 -timeout=10 -artifact_prefix=$<- $<.corpus \
	  $(wildcard data/$(*D)) > $<.log 2>&1 && echo "$@: $$(tail -n 1 $<.log)" || { tail -n 40 $<.log; exit 1; }
