# SPDX-License-Identifier: GPL-2.0
# As a kselftest target, runs the guest tests that need no boot of their own.

TEST_PROGS := run-guest-tests
TEST_FILES := guest programs settings

all: guest-programs

include ../lib.mk

.PHONY: guest-programs
guest-programs:
	$(MAKE) -C programs CC="$(CC)" OUTPUT=.
