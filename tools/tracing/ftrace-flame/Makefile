# SPDX-License-Identifier: GPL-2.0
# Builds $(OUTPUT)ftrace-flame. In a kernel tree, O=, CROSS_COMPILE= and LLVM= work too.

-include ../../scripts/Makefile.include

PKG_CONFIG ?= pkg-config
prefix ?= /usr/local
bindir ?= $(prefix)/bin
CFLAGS ?= -O2 -g

libraries := libtracecmd libtracefs libtraceevent
program := $(if $(OUTPUT),$(OUTPUT:/=)/)ftrace-flame
sources := $(wildcard *.c)

all: $(program)

$(program): $(sources) $(wildcard *.h) zoom.js Makefile
	@$(PKG_CONFIG) --exists $(libraries) || \
		{ echo "ftrace-flame needs the development files of $(libraries)" >&2; exit 1; }
	$(QUIET_LINK)$(CC) -D_GNU_SOURCE -Wall -Wextra -Wno-unused-parameter \
		-Wno-missing-field-initializers $(CPPFLAGS) $(CFLAGS) $(LDFLAGS) $(sources) \
		$$($(PKG_CONFIG) --cflags --libs $(libraries)) -o $@

install: $(program)
	install -D -m 755 $< '$(DESTDIR)$(bindir)/ftrace-flame'

clean:
	rm -f $(program)

.PHONY: all install clean
