# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2034,SC2153,SC2154
# The kernel's BPF selftests of fentry, fexit, kprobe_multi and tracepoints. Their Makefile builds
# a thousand programs, so this builds only what the chosen tests include.

has_modules=1 options=(BPF_EVENTS DEBUG_INFO_BTF FPROBE) machine=(MEM=2048)
[ "$PART" = all ] || return 0
[ "$SERIES" != 6.12 ] || skip "it is set up for the selftests of Linux 7.3"
[ "$ARCH" = x86_64 ] || skip "it is set up for x86-64"

# bpf_object NAME: compile the program NAME.c.
bpf_object() {
	clang-19 -g -O2 -w --target=bpf -mcpu=v3 -std=gnu11 -fms-extensions -fno-strict-aliasing -D__TARGET_ARCH_x86 \
		"${includes[@]}" -I"$src"/tools/{include/uapi,include} -idirafter "/usr/include/$gnu_arch-linux-gnu" \
		-c "$suite/progs/$1.c" -o "$1.bpf.o"
}

# skeleton NAME.skel.h, or NAME.lskel.h for a light one. Some are linked from several programs.
skeleton() {
	local name=${1%%.*} parts part

	read -ra parts <<<"$(sed -n "s/^$1-deps := //p" "$suite/Makefile" | grep . || echo "$name.bpf.o")"
	for part in "${parts[@]}"; do
		[ -e "$part" ] || bpf_object "${part%%.*}"
	done
	"$bpftool" gen object "$name.linked.o" "${parts[@]}"
	if [[ $1 = *.lskel.h ]]; then
		"$bpftool" gen skeleton -L "$name.linked.o" name "${name}_lskel" | sed '/} links;/a int keyring_id;' >"$1"
	else
		"$bpftool" gen skeleton "$name.linked.o" name "$name" >"$1"
	fi
}

prepare() {
	local suite=$src/tools/testing/selftests/bpf bpftool=$home/tool/bootstrap/bpftool header object tests
	local includes=(-I. -I"$home/tool/bootstrap/libbpf/include" -I"$suite" -I"$suite/libarena/include")

	tests=("$suite"/prog_tests/{fentry_*,fexit_*,fsession_test,modify_return,get_func_{args,ip}_test,recursion}.c
		"$suite"/prog_tests/{tracing_{failure,multi,struct},tramp*,livepatch_trampoline,module_attach}.c
		"$suite"/prog_tests/{kprobe_multi_*,attach_probe,fill_link_info,missed,stacktrace_ips}.c
		"$suite"/prog_tests/{raw_tp_*,tp_*,sleepable_tracepoints,task_fd_query_*,get_stack_raw_tp,trace_*printk}.c)
	FLAVOUR=clang "$tools/prepare/packages"
	mkdir tool prog_tests
	make -C "$src/tools/bpf/bpftool" -j"$JOBS" OUTPUT="$home/tool/" EXTRA_CFLAGS=-O0 SKIP_LLVM=1 SKIP_LIBBFD=1 bootstrap
	"$bpftool" btf dump file "$(build_dir_of "$IMAGE")/vmlinux" format c >vmlinux.h
	while read -r header; do
		skeleton "$header"
	done < <(grep -hoE '\w+\.l?skel\.h' "${tests[@]}" | sort -u)
	while read -r object; do
		[ -e "$object" ] || bpf_object "${object%%.*}"
	done < <(grep -hoE '\w+\.bpf\.o' "${tests[@]}" | sort -u)

	sed -nE 's/^void (serial_)?test_(\w+)\((void)?\).*/DEFINE_TEST(\2)/p' "${tests[@]}" | sort >prog_tests/tests.h
	# Only the runner includes this. It is to register no key, since the light skeletons are not
	# signed, and to leave the network namespace alone, since the kernels have only one.
	cat >verification_cert.h <<-END
		char test_progs_verification_cert[1], test_progs_verification_cert_len;
		#undef __NR_add_key
		#define __NR_add_key __NR_getpid
		#define open(path, ...) open(strcmp(path, "/proc/self/ns/net") ? path : "/dev/null", __VA_ARGS__)
		#define setns(fd, type) 0
	END
	gcc -w -g -rdynamic -std=gnu11 -D_GNU_SOURCE "${includes[@]}" \
		-I"$src"/tools/{lib,include,arch/x86/include,include/uapi} "${tests[@]}" \
		"$suite"/{test_progs,test_loader,json_writer,disasm}.c "$src/tools/lib/find_bit.c" \
		"$suite"/{cgroup,trace,network,testing,cap,unpriv,sysctl,jit_disasm,disasm}_helpers.c \
		tool/bootstrap/libbpf/libbpf.a -lelf -lz -lpthread -o test_progs
}

# The tests look for their module and their programs in the working directory.
prepare_for_kernel() {
	local out=$1 src

	src=$(realpath "$out/source")
	rsync -a "$src/tools/testing/selftests/bpf/test_kmods/" "$2"
	kbuild M="$2" bpf_testmod.ko
	ln -sf "$home"/*.bpf.o "$2"
}

# The benchmarks attach to every function of the kernel.
run() {
	cd "$for_kernel" || return
	KBUILD_OUTPUT=$kernel ../test_progs --watchdog-timeout=0 -d '*bench*' | tee /tmp/said
	grep -q '^Summary: ' /tmp/said
}

verdicts() {
	sed -nE 's/^#[0-9/]+ +(.*):(OK|FAIL|SKIP)( .*)?$/\2 \1/p' | sed 's/^OK/PASS/' | awk '!seen[$0]++'
}
