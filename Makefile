# Builds every folder that holds a wrapper.cpp. `make help` lists the targets and the settings.

VERSION := $(file < VERSION)
# Set on the command line only: conda's compilers export a BUILD of their own.
BUILD   := build
DEPS    := build/deps
PREFIX  ?= /usr/local
CUDART  ?= static
PEERS   ?= $(CONDA_PREFIX)
NVCC    ?= $(or $(shell command -v nvcc),$(wildcard /usr/local/cuda/bin/nvcc),nvcc)
CXXFLAGS  ?= -O2
NVCCFLAGS ?= -O2

MAKEFLAGS += --no-builtin-rules --output-sync=line
ifeq ($(filter clean,$(MAKECMDGOALS)),)
MAKEFLAGS += -j$(shell nproc)
endif
.DEFAULT_GOAL := all
.DELETE_ON_ERROR:
.SECONDEXPANSION:
Q := $(if $(V),,@)

# A source's name and place decide what it is part of; docs/adding-a-benchmark.md has the table.
BENCHMARKS := $(patsubst %/wrapper.cpp,%,$(wildcard */wrapper.cpp))
FOLDERS    := common util $(BENCHMARKS)
sources  = $(wildcard $(foreach stem,$2,$1/$(stem).cpp $1/$(stem).cu))
objects  = $(patsubst %,$(BUILD)/obj/%.o,$1)
tests    = $(call sources,$1,test test_*)
driver   = $(call sources,$1,wrapper* baseline* peer* reference* tool/*)
core     = $(filter-out $(call tests,$1) $(call driver,$1) $(call sources,$1,main fuzz_*),$(call sources,$1,*))
kernels  = $(filter %.cu,$(call core,$1))
library  = $(if $(call kernels,$1),$1/kernels) $(filter %.cpp,$(call core,$1))

LIBRARY  := $(BUILD)/lib/liblaurentia.a
HARNESS  := $(BUILD)/lib/libharness.a
PROGRAMS := $(BENCHMARKS:%=$(BUILD)/bin/%)
TESTS    := $(foreach folder,$(FOLDERS),$(if $(call tests,$(folder)),$(BUILD)/test/$(folder)))

ifneq ($(filter-out clean help dist,$(or $(MAKECMDGOALS),all)),)
include util/make/toolchain.mk
endif

.PHONY: all programs tests test clean help FORCE $(BENCHMARKS) $(FOLDERS:%=test-%)
all: programs $(DEPS)/python.stamp
programs: $(PROGRAMS)
tests: $(TESTS) $(PROGRAMS)
$(BENCHMARKS): %: $(BUILD)/bin/%

test: tests $(DEPS)/python.stamp
	+@util/run_tests.sh $(BUILD) $(FOLDERS)

$(FOLDERS:%=test-%): test-%: $(BUILD)/test/% $$(if $$(filter $$*,$(BENCHMARKS)),$$*)
	+@util/run_tests.sh $(BUILD) $*

clean:
	rm -rf $(filter-out $(DEPS),$(wildcard $(BUILD)/*))

help:
	@cat util/make/help.txt

$(DEPS)/%.stamp: util/setup.sh
	@CXX='$(CXX)' util/setup.sh $* $(DEPS)
	@touch $@

PRECOMPILED := standard
$(BUILD)/obj/%.cpp.o: %.cpp $(BUILD)/obj/$$(PRECOMPILED).hpp.gch
	@mkdir -p $(@D) && echo "CXX  $<"
	$(Q)$(CXX) $(ALL_CXXFLAGS) $(FILE_FLAGS) -include $(BUILD)/obj/$(PRECOMPILED).hpp -MMD -MP -c $< -o $@

# The copy serves where the precompiled form cannot.
$(BUILD)/obj/standard.hpp.gch $(BUILD)/obj/unoptimised.hpp.gch: $(BUILD)/obj/%.gch: util/make/% $(BUILD)/flags \
    | $(DEPS)/headers.stamp
	@mkdir -p $(@D) && cp $< $(@D) && echo "CXX  $<"
	$(Q)$(CXX) $(ALL_CXXFLAGS) $(FILE_FLAGS) -x c++-header $< -o $@

COMPILE_CUDA = $(Q)$(NVCC) $(ALL_NVCCFLAGS) -MMD -MP -MT $@ -MF $(@:.o=.d) -c $< -o $@
$(BUILD)/obj/%.cu.o: %.cu $(BUILD)/flags | $(DEPS)/headers.stamp
	@mkdir -p $(@D) && echo "NVCC $<"
	$(COMPILE_CUDA)

# nvcc spends 4 s on the standard headers of every unit, so a folder's library kernels make a single one.
$(FOLDERS:%=$(BUILD)/obj/%/kernels.cu): $(BUILD)/obj/%/kernels.cu: FORCE
	$(call update,$(foreach file,$(call kernels,$*),#include "$(file)"\n))

$(BUILD)/obj/%/kernels.o: $(BUILD)/obj/%/kernels.cu $(BUILD)/flags | $(DEPS)/headers.stamp
	@echo "NVCC $(call kernels,$*)"
	$(COMPILE_CUDA)

# Nothing timed lives in these files, and their libraries are slow to optimise.
TEST_OBJECTS := $(call objects,$(foreach folder,$(FOLDERS),$(call tests,$(folder))))
$(TEST_OBJECTS): | $(DEPS)/gtest.stamp
$(TEST_OBJECTS): private FILE_FLAGS := -O1
PLAIN_OBJECTS := $(call objects,$(BENCHMARKS:%=%/main.cpp) util/program.cpp util/report.cpp util/table.cpp)
$(PLAIN_OBJECTS): PRECOMPILED := unoptimised
$(PLAIN_OBJECTS) $(BUILD)/obj/unoptimised.hpp.gch: FILE_FLAGS := -O0 -U_FORTIFY_SOURCE

$(BUILD)/obj/build_info.o: $(BUILD)/build_info.cpp
	@mkdir -p $(@D)
	$(Q)$(CXX) -std=c++23 -I. -c $< -o $@

$(LIBRARY): $(call objects,$(foreach folder,common $(BENCHMARKS),$(call library,$(folder))))
$(HARNESS): $(call objects,$(call library,util)) $(BUILD)/obj/build_info.o
$(LIBRARY) $(HARNESS):
	@mkdir -p $(@D) && rm -f $@
	$(Q)$(AR) qcs $@ $^

# A program needs only its own folder's part of the library, so `make` in a folder builds no other.
parts = $(call objects,$(if $(filter $1,$(BENCHMARKS)),$(call driver,$1) $(call library,$1)) \
          $(call library,common))

# The linker keeps the first copy of an inline function, so the optimised objects come first.
$(PROGRAMS): $(BUILD)/bin/%: $$(call parts,$$*) $(BUILD)/obj/%/main.cpp.o $(HARNESS)
	@mkdir -p $(@D) && echo "LINK $@"
	$(Q)$(CXX) $(ALL_LDFLAGS) $^ $(LDLIBS) -o $@

$(TESTS): $(BUILD)/test/%: $$(call parts,$$*) $$(call objects,$$(call tests,$$*)) $(HARNESS)
	@mkdir -p $(@D) && echo "LINK $@"
	$(Q)$(CXX) $(ALL_LDFLAGS) $^ -L$(DEPS)/lib -lgtest_main -lgtest $(LDLIBS) -o $@

include util/make/checks.mk
include util/make/install.mk
-include $(wildcard $(BUILD)/obj/*/*.d $(BUILD)/obj/*/*/*.d)
