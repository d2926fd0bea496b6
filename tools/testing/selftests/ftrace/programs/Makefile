# SPDX-License-Identifier: GPL-2.0
# Each NAME.c here becomes $(OUTPUT)/NAME, for the guest tests to run.

OUTPUT ?= .
CFLAGS += -O2 -Wall -pthread $(shell pkg-config --cflags libtracefs libtraceevent)
LDLIBS += -Wl,--as-needed $(shell pkg-config --libs libtracefs libtraceevent)

all: $(patsubst %.c,$(OUTPUT)/%,$(wildcard *.c)) $(OUTPUT)/ftrace-flame $(OUTPUT)/ftrace-vmcore

$(OUTPUT)/%: %.c $(wildcard *.h)
	$(CC) $(CFLAGS) $< $(LDLIBS) -o $@

$(OUTPUT)/ftrace-flame $(OUTPUT)/ftrace-vmcore: FORCE
	$(MAKE) -C ../../../../tracing/$(@F) OUTPUT=$(abspath $(OUTPUT))

.PHONY: FORCE
