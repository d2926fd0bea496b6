# SPDX-License-Identifier: GPL-2.0
#
# make -C OUTPUT -f THIS CC=gcc replay, or CC=clang-14 parsers recordmcount: the
# tracer's sources as a program, compiled with the headers of build/full-x86_64.

here	:= $(realpath $(dir $(MAKEFILE_LIST)))
top	:= $(realpath $(here)/../../../../../..)
trace	:= $(top)/kernel/trace
host	:= $(top)/build/linux
kbuild	:= $(top)/build/full-x86_64

ours := $(addprefix lib/,btf cgroups clock encoding error_log format pid_filter pid_list scratch seq)
ours += lib/symbol_cache
ours += ring_buffer/budget ftrace/ops/filters ftrace/ops/register
ours += $(addprefix ftrace/sites/,filter match names retire set table words)
ours += $(addprefix core/,action buffer deferred instance options snapshot tracer transaction)
ours += output/fields fs/control fs/draft fs/list fs/pids fs/refusals
ours += $(addprefix events/,deliver emit enable files format inject kept_specs registry removed select)
ours += events/cgroups events/set_event events/truncate
ours += events/filter/* events/trigger/*
ours += $(addprefix dynevents/,dynevent files text synth/files synth/record synth/synth)
ours += dynevents/user/format dynevents/user/user dynevents/probes/* hist/*
ours += $(addprefix tracers/function/,commands files filters list)
ours := $(filter-out %_api.c %_perf.c %/hist/file.c,$(wildcard $(ours:%=$(trace)/%.c)))

hosts := fs/seq_file lib/bitmap lib/bitmap-str lib/ctype lib/errname lib/find_bit lib/glob
hosts += lib/kasprintf lib/kstrtox lib/llist lib/seq_buf lib/sort lib/string lib/string_helpers
hosts += lib/hexdump lib/vsprintf lib/xarray net/core/utils

harness := btf cgroups events host kernel memory script

objects := $(ours:$(trace)/%.c=trace/%.o) $(hosts:%=host/%.o) $(harness:%=%.o)

# The checks that the kernel's UBSAN has, but for alignment.
sanitize := -fsanitize=address,bool,bounds,builtin,enum,integer-divide-by-zero,shift,unreachable
sanitize += -fno-sanitize-recover=all -fno-omit-frame-pointer -fno-pie

includes := $(top)/arch/x86/include $(host)/arch/x86/include $(kbuild)/arch/x86/include/generated
includes += $(top)/include $(host)/include $(kbuild)/include $(host)/arch/x86/include/uapi
includes += $(kbuild)/arch/x86/include/generated/uapi $(host)/include/uapi
includes += $(kbuild)/include/generated/uapi $(trace) $(host)/kernel/trace/rv $(here)

kernel := $(sanitize) -nostdinc $(includes:%=-I%) -MMD -MP -w -Werror=implicit-function-declaration
kernel += -std=gnu11 -funsigned-char -fshort-wchar -fno-strict-aliasing -fno-strict-overflow
kernel += -fno-delete-null-pointer-checks -mno-red-zone

# Most of a file's time would go into its headers, so they are compiled once.
ifeq ($(CC),gcc)
kernel	+= -Og -g1
header	:= prelude.h.gch
prelude	:= -Winvalid-pch -include ./prelude.h
else
kernel	+= -O1 -gline-tables-only
header	:= prelude.h.pch
prelude	:= -include-pch $(header)
covered	:= -fsanitize-coverage=inline-8bit-counters,pc-table,trace-cmp,indirect-calls
covered	+= -fprofile-instr-generate -fcoverage-mapping
endif

replay: $(here)/replay.c $(here)/mutate.c $(here)/program.h kernel.a
	$(CC) $(sanitize) -no-pie -O1 -g -Wall $(filter-out %.h,$^) -o $@

parsers: $(here)/libfuzzer.c $(here)/mutate.c $(here)/program.h kernel.a
	$(CC) $(sanitize) -no-pie -O1 -g -Wall -fsanitize=fuzzer -fprofile-instr-generate \
		$(filter-out %.h,$^) -o $@

recordmcount: $(here)/recordmcount.c $(wildcard $(top)/scripts/recordmcount.[ch])
	$(CC) $(sanitize) -no-pie -O1 -g -Wall $(covered) -fsanitize=fuzzer,undefined \
		-I$(top)/scripts $< -lelf -o $@

# The kernel has its own snprintf() and more, so only the entries of program.h stay global.
kernel.a: $(objects) btf_types.o $(here)/absent $(here)/idle.txt
	ld -r -z noexecstack $(filter %.o,$^) -o present.o
	$(here)/absent present.o | $(CC) -c -x assembler - -o absent.o
	ld -r -z noexecstack --force-group-allocation present.o absent.o -o all.o
	objcopy --wildcard --keep-global-symbol='fuzz_*' --keep-global-symbol='__llvm_*' all.o
	$(AR) rcs $@ all.o

$(header): $(here)/prelude.h
	$(CC) $(kernel) -x c-header $< -o $@

trace/%.o: $(trace)/%.c $(header)
	@mkdir -p $(@D)
	$(CC) $(kernel) $(prelude) $(covered) -c $< -o $@

# The sanitizers' own strcmp() and its like tell libFuzzer what a word was compared with.
host/%.o: $(host)/%.c $(header)
	@mkdir -p $(@D)
	$(CC) $(kernel) $(prelude) -c $< -o $@
	objcopy -L strcmp -L strncmp -L strstr -L memcmp -L bcmp -L strlen $@

%.o: $(here)/%.c $(header)
	$(CC) $(kernel) $(prelude) -c $< -o $@

# It has a member that is called as the macro swap() is.
host/lib/sort.o: prelude = -D__KERNEL__ -include linux/kconfig.h -include linux/compiler_types.h

btf_types.o: $(here)/btf_types.c
	gcc -g -c $< -o types.o
	pahole --btf_encode_detached=types.btf types.o
	objcopy -I binary -O elf64-x86-64 --set-section-alignment .data=8 types.btf $@

-include $(objects:.o=.d) prelude.h.d
