# SPDX-License-Identifier: GPL-2.0
#
# The project's commands. Each is a script in tools/ftrace, which takes its
# settings from the environment. The kernel's own Makefile is the host's.

# Hand CMD and TESTS to the scripts as typed, dollar signs included.
override CMD := $(value CMD)
override TESTS := $(value TESTS)
export CMD TESTS
MAKEOVERRIDES :=

ifneq ($(words $(subst :, ,$(CURDIR))),1)
$(error Kbuild cannot work below a path with a space or a colon; move "$(CURDIR)")
endif

# These build what they need themselves.
SCRIPTS := lint configs bench conformance fuzz docs patch deb test-packages test-system

.NOTPARALLEL:
.PHONY: all olddefconfig run flame test test-modules stress clean help $(SCRIPTS)

all:
	@tools/ftrace/build

olddefconfig:
	@tools/ftrace/build KBUILD=olddefconfig

# The build reports on standard error, which leaves standard output to CMD.
run:
	@tools/ftrace/build >&2
	@tools/ftrace/run

flame:
	@tools/ftrace/build >&2
	@tools/ftrace/flame

test-modules: all
	@tools/ftrace/test-modules

test: test-modules
	@tools/ftrace/test

stress: test-modules
	@tools/ftrace/stress

$(SCRIPTS):
	@tools/ftrace/$@

clean:
	rm -rf build

define HELP
Targets:
  make               build build/FLAVOUR-ARCH/image and its modules
  make run           boot it, show a trace and, on a terminal, leave a root shell
  make flame         draw the kernel's calls for CMD as build/flame.svg
  make test          run the unit tests here and the selftests in a guest
  make test-modules  build the selftests' modules only
  make lint          run checkpatch, shellcheck, flake8, mypy, sparse and W=1; check comments and layers
  make configs       compile our files in many configurations; compare Kconfig with stock's
  make conformance   compare with stock; run upstream's selftests and the clients' own
  make stress        read against nested writers, and change everything at once
  make bench         print the cost of tracing beside that of the stock kernel
  make fuzz          fuzz the parsers here, with libFuzzer and the sanitizers
  make docs          build the manual with Sphinx, into build/docs
  make patch         write build/ftrace.patch, for a pristine tree of the same version
  make deb           build Debian packages of the kernel and its headers
  make olddefconfig  only configure, and name the options of CONFIG that are lost
  make test-packages apply the patch and unpack the packages elsewhere, and use them
  make test-system   install the packages on a disk with Debian 13, test there, and remove them
  make clean         remove build/

Variables:
  FLAVOUR=full|bench  full (default) adds BPF, BTF and live patching to bench
  FLAVOUR=debug       full with lockdep, KASAN, UBSAN, kmemleak and hardening
  FLAVOUR=rt          full with PREEMPT_RT and lockdep, sleep, kdump, NUMA and 32-bit programs
  FLAVOUR=clang       full by clang, with ThinLTO, kCFI and no preemption
  FLAVOUR=64k         full by clang for ARCH=arm64, with 64 KiB pages, BTI and the shadow call stack
  FLAVOUR=kvm         full for ARCH=arm64 and SERIES=7.3, with a traced hypervisor and lazy preemption
  FLAVOUR=mitigated   bench for x86_64, with retpolines, call depth tracking, IBT and paravirtual operations
  FLAVOUR=debian      Debian's own configuration, with few of its modules
  CONFIG=FILE         your own configuration instead, built in build/custom-ARCH
  ARCH=x86_64|arm64   this machine's by default; the other is cross-built
  SERIES=6.12|7.3     the host kernel; 7.3 is built in build/FLAVOUR-ARCH-7.3
  LINUX=PATH          a tarball or tree of 6.12.113 or later, or of 7.3; remembered for its series
  KBUILD='WORDS'      Kbuild flags or targets, such as '-k kernel/trace/ring_buffer/'
  DEBUG_SYMBOLS=1     deb: also the package of debugging symbols, for crash dumps
  JOBS=N              compilers to run at once
  CMD='COMMAND'       run, flame: run this in the guest, and fail if it fails
  FORMAT=NAME         flame: folded stacks, a json timeline for Perfetto, or a table
  FLAME='OPTIONS'     flame: options of ftrace-flame, such as '-g vfs_read'
  TESTS=REGEX         test, conformance: only tests whose names match, such as function/
  PART=ci             conformance: only the part that takes four minutes, without stock
  TARGETS=REGEX       fuzz: only some, such as filters; also TIME=SECONDS for each, and SEED=N
  DURATION=SECONDS    stress: for how long; 120 by default
  SEED=N              stress: do what an earlier run did
  ROWS=REGEX          bench: only rows whose names match
  WALL=1              bench: time instead of instruction counts
  BASELINE=DIR        bench: also time the objects of this build, such as an earlier release's
  STOCK=IMAGE         bench, conformance: a stock image that is already built
  STOCK_FULL=IMAGE    likewise, with the full flavour's options

building.rst and testing.rst, in Documentation/trace, have the details.
endef

help:
	@$(info $(HELP)):
