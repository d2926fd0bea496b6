# SPDX-License-Identifier: GPL-2.0
# Each NAME.c here becomes $(OUTPUT)/NAME, for the guest tests to run.

OUTPUT ?= .
CFLAGS += -O2 -Wall -pthread $(shell pkg-config --cflags libtracefs libtraceevent)
LDLIBS += -Wl,--as-needed $(shell pkg-config --libs libtracefs libtraceevent) -lbpf

SOURCES := $(wildcard *.c)
ifeq ($(filter x86_64-%,$(shell $(CC) -dumpmachine)),)
SOURCES := $(filter-out ia32.c,$(SOURCES))
endif

all: $(patsubst %.c,$(OUTPUT)/%,$(SOURCES)) $(OUTPUT)/ftrace-flame $(OUTPUT)/ftrace-vmcore

# Without a C library, so that none of 32 bits has to be installed.
$(OUTPUT)/ia32: CFLAGS := -O2 -Wall -m32 -ffreestanding -nostdlib -static -fno-pie -fno-stack-protector
$(OUTPUT)/ia32: LDLIBS :=

$(OUTPUT)/%: %.c $(wildcard *.h)
	$(CC) $(CFLAGS) $< $(LDLIBS) -o $@

$(OUTPUT)/ftrace-flame $(OUTPUT)/ftrace-vmcore: FORCE
	$(MAKE) -C ../../../../tracing/$(@F) OUTPUT=$(abspath $(OUTPUT))

.PHONY: FORCE
