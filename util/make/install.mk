# make install and make dist. Paths are quoted throughout, so PREFIX and DESTDIR may hold spaces.

ROOT  = $(call quote,$(DESTDIR)$(PREFIX))
SHARE = $(ROOT)/share/laurentia

# The library's headers are those that are not named like a program's sources and need nothing of util/.
HEADERS = $(shell grep -L '^.include "util/' $(foreach folder,common $(BENCHMARKS), \
            $(filter-out $(addprefix $(folder)/,wrapper% baseline% peer% reference% test%), \
              $(wildcard $(folder)/*.hpp $(folder)/*.cuh))))
SCRIPTS = run_all.sh VERSION util/setup.sh $(filter util/%,$(PYTHON_SOURCE))

fill_in = sed -e 's|@VERSION@|$(VERSION)|' -e 's|@CUDA_INCLUDE@|$(addprefix -I,$(CUDA_INCLUDE))|' \
              -e 's|@CUDA_LIBS@|$(addprefix -L,$(CUDA_LIB)) $(LDLIBS)|' \
              -e 's|@CUDART@|$(patsubst -l%,%,$(firstword $(LDLIBS)))|' util/make/$1.in

.PHONY: install dist
install: all $(LIBRARY)
	@echo "INSTALL" $(ROOT)
	$(Q)install -d $(ROOT)/bin $(ROOT)/lib/pkgconfig $(ROOT)/lib/cmake/laurentia $(SHARE)/bin
	$(Q)install $(PROGRAMS) $(ROOT)/bin
	$(Q)install -m 644 $(LIBRARY) $(ROOT)/lib
	$(Q)for header in $(HEADERS); do \
	  install -d $(ROOT)/include/laurentia/$${header%/*} && \
	  sed 's|^#include "|#include "laurentia/|' $$header > $(ROOT)/include/laurentia/$$header || exit; done
	$(Q)$(call fill_in,laurentia.pc) > $(ROOT)/lib/pkgconfig/laurentia.pc
	$(Q)$(call fill_in,laurentia-config.cmake) > $(ROOT)/lib/cmake/laurentia/laurentia-config.cmake
	$(Q)$(call fill_in,laurentia-config-version.cmake) > $(ROOT)/lib/cmake/laurentia/laurentia-config-version.cmake
	$(Q)cp -R --parents $(SCRIPTS) data docs examples README.md LICENSE $(wildcard $(BENCHMARKS:%=%/README.md)) $(SHARE)
	$(Q)for name in $(BENCHMARKS); do ln -sf ../../../bin/$$name $(SHARE)/bin/$$name || exit; done
	$(Q)ln -sf ../share/laurentia/run_all.sh $(ROOT)/bin/laurentia-run
	$(Q)ln -sf ../share/laurentia/util/plot.py $(ROOT)/bin/laurentia-plot
	$(Q)ln -sf ../share/laurentia/util/compare.py $(ROOT)/bin/laurentia-compare
	$(Q)if [ -d $(DEPS)/venv ]; then install -d $(SHARE)/deps && cp -a $(DEPS)/venv $(SHARE)/deps; fi

dist:
	git archive --prefix=laurentia-$(VERSION)/ -o laurentia-$(VERSION).tar.gz HEAD
