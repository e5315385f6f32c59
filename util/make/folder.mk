# Included by each benchmark folder's Makefile: hands the work to the top-level one.
FOLDER := $(notdir $(CURDIR))

.PHONY: all test clean help lint
all:
	@$(MAKE) --no-print-directory -C .. $(FOLDER)
test:
	@$(MAKE) --no-print-directory -C .. test-$(FOLDER)
clean help lint:
	@$(MAKE) --no-print-directory -C .. $@
