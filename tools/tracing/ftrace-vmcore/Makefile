# SPDX-License-Identifier: GPL-2.0
# Packs the sources into one executable file, $(OUTPUT)ftrace-vmcore. In a kernel tree, O= works too.

-include ../../scripts/Makefile.include

# The distribution's own, since that is the one that finds its drgn.
PYTHON3 ?= /usr/bin/python3
prefix ?= /usr/local
bindir ?= $(prefix)/bin

program := $(if $(OUTPUT),$(OUTPUT:/=)/)ftrace-vmcore

all: $(program)

$(program): __main__.py $(wildcard ftrace_vmcore/*.py) Makefile
	$(QUIET_GEN)$(PYTHON3) -c 'import sys, zipapp; \
		zipapp.create_archive(".", *sys.argv[1:], filter=lambda path: path.suffix == ".py")' \
		$@ $(PYTHON3)

install: $(program)
	install -D -m 755 $< '$(DESTDIR)$(bindir)/ftrace-vmcore'

clean:
	rm -f $(program)

.PHONY: all install clean
