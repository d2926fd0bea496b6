# SPDX-License-Identifier: GPL-2.0
#
# make -C OUTPUT -f THIS CC=gcc flame-replay, or CC=clang-14 flame-parsers: the parts
# of ftrace-flame that read its command line and a trace.dat, and all that draw.

here	:= $(realpath $(dir $(MAKEFILE_LIST)))
fuzz	:= $(realpath $(here)/..)
source	:= $(realpath $(fuzz)/../../../../../tracing/ftrace-flame)

ours := calls dat_file folded json main names options output records report route signals
ours += strangers survey svg symbols table tasks tree waits
objects := $(ours:%=flame/%.o)
harness := $(here)/script.c $(here)/dat_writer.c $(fuzz)/mutate.c
headers := $(wildcard $(source)/*.h $(here)/*.h) $(fuzz)/program.h

libraries := libtracecmd libtracefs libtraceevent
flags := -D_GNU_SOURCE -O1 -g -Wall -I$(source) -I$(fuzz) $(shell pkg-config --cflags $(libraries))
flags += -fsanitize=address,undefined,float-cast-overflow -fno-sanitize-recover=all
# What would call tracefs is absent, and so a call to it is a crash.
linked := -no-pie $(shell pkg-config --libs $(libraries)) -Wl,--unresolved-symbols=ignore-in-object-files

ifneq ($(CC),gcc)
covered := -fsanitize-coverage=inline-8bit-counters,pc-table -fprofile-instr-generate -fcoverage-mapping
endif

flame-replay: $(fuzz)/replay.c $(harness) $(objects) $(headers)
	$(CC) $(flags) $(filter-out %.h,$^) $(linked) -o $@

flame-parsers: $(fuzz)/libfuzzer.c $(harness) $(objects) $(headers)
	$(CC) $(flags) -fsanitize=fuzzer -fprofile-instr-generate $(filter-out %.h,$^) $(linked) -o $@

flame/%.o: $(source)/%.c $(headers)
	@mkdir -p $(@D)
	cd $(source) && $(CC) $(flags) $(covered) -Dmain=flame_main -c $< -o $(CURDIR)/$@
