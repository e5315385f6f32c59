# Checks the compilers, finds the CUDA Toolkit, and settles every compiler and linker flag.

comma := ,
quote = '$(subst ','\'',$1)'

NVCC_MAJOR := $(shell $(NVCC) --version 2>/dev/null | sed -n 's/.*release \([0-9]*\)\..*/\1/p')
ifeq ($(NVCC_MAJOR),)
$(error nvcc not found: install the CUDA Toolkit (12 or later) and put nvcc on PATH, or set NVCC=/path/to/nvcc)
endif
ifeq ($(shell test $(NVCC_MAJOR) -ge 12 && echo new),)
$(error $(NVCC) is from CUDA $(NVCC_MAJOR), and C++20 needs CUDA 12 or later: set NVCC=/path/to/a/newer/nvcc)
endif

GCC_MAJOR := $(shell echo __GNUC__ | $(CXX) -E -P -x c++ - 2>/dev/null)
ifeq ($(shell test 0$(GCC_MAJOR) -ge 16 2>/dev/null && echo new),)
$(error $(CXX) is not GCC 16 or later: install that, and set CXX=/path/to/g++)
endif

# Before CUDA 13.4, nvcc cannot read GCC 16's headers, so the .cu files take the first g++ that it accepts.
HOST_CHOICES := $(or $(CUDAHOSTCXX),$(CXX) $(NVCC_CCBIN) g++-15 g++-14 g++-13 g++-12 /usr/bin/g++)
NVCC_HOST := $(shell for each in $(HOST_CHOICES); do \
               $(NVCC) -ccbin $$each -std=c++20 -E -x cu /dev/null >/dev/null 2>&1 && echo $$each && break; done)
ifeq ($(NVCC_HOST),)
$(error $(NVCC) accepts none of $(HOST_CHOICES): use CUDA 13.4 or later, or set CUDAHOSTCXX=/path/to/an/older/g++)
endif

# nvcc knows its own layout, which differs between NVIDIA's installer, conda and the distributions.
NVCC_PATHS   := $(subst ", ,$(shell $(NVCC) -ccbin $(NVCC_HOST) --dryrun -x cu -c /dev/null 2>&1 | sed -n 's/^.. \(INCLUDES\|LIBRARIES\)=//p'))
CUDA_INCLUDE := $(realpath $(patsubst -I%,%,$(filter -I%,$(NVCC_PATHS))))
CUDA_LIB     := $(realpath $(patsubst -L%,%,$(filter-out %/stubs,$(filter -L%,$(NVCC_PATHS)))))

# Machine code for the GPUs present. With none: sm_90, plus PTX that runs from sm_75 up.
# An ARCH in the environment that names no GPU is some other tool's.
ifeq ($(filter sm_% compute_%,$(ARCH)),)
ifeq ($(origin ARCH),command line)
$(error ARCH is "$(ARCH)": name GPU architectures, as in ARCH="sm_80 sm_90")
endif
ARCH := $(or $(sort $(shell nvidia-smi --query-gpu=compute_cap --format=csv,noheader 2>/dev/null \
          | sed -n 's/^\([0-9]*\)\.\([0-9]\)$$/sm_\1\2/p')),sm_90 compute_75)
endif
GENCODE := $(foreach arch,$(subst $(comma), ,$(ARCH)),-gencode=arch=$(subst sm_,compute_,$(arch))$(comma)code=$(arch))

SYSTEM_INCLUDE := $(DEPS)/include $(wildcard $(addsuffix /include,$(sort $(CONDA_PREFIX) $(PEERS))))
INCLUDES := -I. $(addprefix -isystem ,$(SYSTEM_INCLUDE)) $(CPPFLAGS)
HOST_FLAGS := -fopenmp -fPIC -Wall -Wextra -Wno-missing-field-initializers $(if $(WERROR),-Werror) \
              $(if $(SANITIZE),-fsanitize=address -fsanitize=undefined -fno-sanitize-recover=all -g1)

# For a quicker build: CUB leaves out what nothing here uses, and g++ collects its garbage less often.
LEAN_CUB := $(addprefix -DCCCL_DISABLE_,FP16_SUPPORT BF16_SUPPORT NVTX)
HOST_FLAGS += --param=ggc-min-heapsize=524288

# The .cu files, and so the headers that they include, are C++20: the newest that every supported nvcc knows.
ALL_CXXFLAGS := -std=c++23 $(INCLUDES) $(addprefix -isystem ,$(CUDA_INCLUDE)) $(HOST_FLAGS) -Wshadow $(CXXFLAGS)
ALL_NVCCFLAGS := -std=c++20 -ccbin $(NVCC_HOST) $(GENCODE) --extended-lambda --expt-relaxed-constexpr $(INCLUDES) \
                 $(LEAN_CUB) $(addprefix -Xcompiler=,$(HOST_FLAGS)) $(if $(WERROR),-Werror=all-warnings) $(NVCCFLAGS)
ALL_LDFLAGS := $(HOST_FLAGS) $(addprefix -L,$(CUDA_LIB)) \
               $(if $(CONDA_PREFIX),-L$(CONDA_PREFIX)/lib -Wl$(comma)-rpath$(comma)$(CONDA_PREFIX)/lib) $(LDFLAGS)

CUDART_static := -lcudart_static
CUDART_shared := -lcudart $(addprefix -Wl$(comma)-rpath$(comma),$(CUDA_LIB))
LDLIBS := $(or $(CUDART_$(CUDART)),$(error CUDART is "$(CUDART)": use static or shared)) -ldl -lrt -lpthread

# git fills in .commit when it makes an archive.
COMMIT := $(or $(filter-out $$Format%,$(file < .commit)),$(shell git describe --always --dirty 2>/dev/null),unknown)
BUILD_INFO := \#include "util/build_info.hpp"\nconst laurentia::BuildInfo laurentia::build_info{"$(VERSION)", \
  "$(COMMIT)", R"(c++ $(CXXFLAGS); nvcc $(NVCCFLAGS); $(ARCH); $(CUDART) runtime)", R"($(PEERS))"};

# A generated file is rewritten only when its text changes, so a changed setting rebuilds what it affects.
update = @mkdir -p $(@D); printf '%b\n' $(call quote,$1) | cmp -s - $@ || printf '%b\n' $(call quote,$1) > $@

$(BUILD)/flags: FORCE
	$(call update,$(CXX) $(ALL_CXXFLAGS) $(NVCC) $(ALL_NVCCFLAGS) $(ALL_LDFLAGS) $(LDLIBS))

$(BUILD)/build_info.cpp: FORCE
	$(call update,$(BUILD_INFO))
