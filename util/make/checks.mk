# Linters, sanitizers and fuzzers.

LINT_BIN := $(DEPS)/lint/bin
ours = $(filter-out build/% $(BUILD)/% results/%,$(wildcard $(foreach name,$1,$(name) */$(name) */*/$(name))))
CODE := $(call ours,*.cpp *.hpp *.cu *.cuh)
PYTHON_SOURCE := $(foreach file,$(call ours,*.py),$(if $(filter test_%,$(notdir $(file))),,$(file)))
TIDY := $(addprefix tidy/,$(filter-out examples/%,$(filter %.cpp,$(CODE))))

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
	$(Q)$(LINT_BIN)/clang-tidy --quiet $* -- $(filter-out -W%,$(ALL_CXXFLAGS))

format: $(DEPS)/lint.stamp
	$(Q)$(LINT_BIN)/clang-format -i $(CODE)
	$(Q)$(LINT_BIN)/ruff format --quiet .
