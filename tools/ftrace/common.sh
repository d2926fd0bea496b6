# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2034
# Sourced by every script here: settings, paths and the call of Kbuild.

set -euo pipefail

say() { echo "ftrace: $*" >&2; }
die() { say "$@"; exit 2; }

# Take NAME=value arguments, up to any --, as make does. The others are left in $args.
settings() {
	args=()
	while [[ $# != 0 && $1 != -- ]]; do
		if [[ $1 =~ ^[A-Z_]+= ]]; then
			export "${1?}"
		else
			args+=("$1")
		fi
		shift
	done
	args+=("${@:2}")
}
settings "$@"

host_arch=${HOSTTYPE/aarch64/arm64}
: "${ARCH:=$host_arch}" "${FLAVOUR:=full}" "${JOBS:=$(nproc)}"
PATH=$PATH:/usr/sbin:/sbin

case $ARCH in
x86_64) gnu_arch=x86_64 debian_arch=amd64 kernel_image=arch/x86/boot/bzImage serial=ttyS0 ;;
arm64) gnu_arch=aarch64 debian_arch=arm64 kernel_image=arch/arm64/boot/Image serial=ttyAMA0 ;;
*) die "ARCH=$ARCH is not supported; choose x86_64 or arm64" ;;
esac
[ -z "${CONFIG:-}" ] || FLAVOUR=custom
# Each flavour's files of config/, besides base, tracing and the architecture's, or Debian's own.
declare -A fragments_of=([bench]='' [full]=full [debug]='full debug' [rt]='full machine rt')
fragments_of+=([clang]='full clang' [64k]='full 64k' [kvm]='full kvm' [debian]=debian [mitigated]=mitigated)
[[ $FLAVOUR = custom || -v fragments_of[$FLAVOUR] ]] ||
	die "FLAVOUR=$FLAVOUR is unknown; choose one of: $(printf '%s\n' "${!fragments_of[@]}" | sort | xargs)"
[[ ! $FLAVOUR =~ ^(64k|kvm)$ || $ARCH = arm64 ]] || die "FLAVOUR=$FLAVOUR needs ARCH=arm64"
[[ $FLAVOUR != mitigated || $ARCH = x86_64 ]] || die "FLAVOUR=$FLAVOUR needs ARCH=x86_64"

# Print the version that the kernel's top Makefile, on standard input, declares.
kernel_version() { awk '/^(VERSION|PATCHLEVEL|SUBLEVEL) = / { printf "%s%s", dot, $3; dot = "." }'; }

# Print the top Makefile of the kernel's tree or tarball $1.
top_makefile() {
	if [ -d "$1" ]; then
		cat "$1/Makefile"
	else
		tar -xOf "$1" --occurrence=1 "$(tar -tf "$1" | sed -E 's,^((\./)?[^/]*).*,\1,;/^\.$/d;q')/Makefile"
	fi
}

# The series of hosts: the oldest release of each that will do, and the Debian suite that offers
# it, if that is not this machine's. perf_allow_tracepoint() lost its parameter in 6.12.113.
default_series=6.12
declare -A oldest_of=([6.12]=113 [7.3]=0) suite_of=([7.3]=trixie-backports)
LINUX=${LINUX:-} LINUX=${LINUX/#\~\//$HOME/}
if [[ -z ${SERIES:-} && -n $LINUX ]]; then
	SERIES=$(top_makefile "$LINUX" 2>/dev/null | kernel_version | cut -d . -f 1,2) || true
	[[ -n $SERIES && -v oldest_of[$SERIES] ]] || SERIES=
fi
export SERIES=${SERIES:-$default_series}
all_series=$(printf '%s\n' "${!oldest_of[@]}" | sort -V | xargs)
[[ -v oldest_of[$SERIES] ]] || die "SERIES=$SERIES is unknown; choose one of: $all_series"
# What depends on the series has this at the end of its name in build/.
suffix=-$SERIES
[ "$SERIES" != $default_series ] || suffix=

tools=$(dirname "$(realpath "${BASH_SOURCE[0]}")")
top=${tools%/tools/ftrace}
selftests=$top/tools/testing/selftests/ftrace
build=$top/build
src=$build/linux$suffix
stock_src=$build/linux-stock$suffix
# Ends the name of every directory that holds a kernel, after its flavour.
variant=$ARCH$suffix
out=$build/$FLAVOUR-$variant
# Where Debian's packages of the series have put the source and the configurations.
debian_src=${suite_of[$SERIES]:+$build/debian$suffix}/usr/src
debian_config=$debian_src/linux-config-$SERIES/config.${debian_arch}_none_$debian_arch.xz

# The prefix of the toolchain, and the root of the guest's programs. Both are
# empty if the guest is of this machine's architecture.
cross='' userland=''
[ "$ARCH" = "$host_arch" ] || cross=$gnu_arch-linux-gnu- userland=$build/userland-$ARCH

# Whether the flavour has the kernel's checkers, which make it up to ten times slower.
has_checkers() { [[ $FLAVOUR = debug || $FLAVOUR = rt ]]; }

# Whether the flavour is built by clang and LLVM's tools, of the version that packages.txt names.
uses_llvm() { [[ $FLAVOUR = clang || $FLAVOUR = 64k ]]; }

# Print a list file without its comments and blank lines.
entries() { grep -v -e '^#' -e '^$' "$1"; }

# Print the options that are on in the kernel configuration $1.
options_of() { sed -nE 's/^CONFIG_(\w+)=[ym]$/\1/p' "$1" | sort; }

# Print the paths of the files that belong in the kernel tree.
our_files() {
	(cd "$top" && find . \( -path ./build -o -path ./patches -o -path './.*' \) -prune -o \
		-path './*/*' -type f ! -name '*~' ! -name '.*.sw?' -printf '%P\n' | LC_ALL=C sort)
}

# Wait until no other script is changing build/, and hold that lock until exit.
lock_build() {
	mkdir -p "$build"
	[ -z "${BUILD_LOCKED:-}" ] || return 0
	exec 9>"$build/.lock"
	flock 9
	export BUILD_LOCKED=1
}

# Run Kbuild on $src and $out. ccache turns paths below build/ into relative
# ones, and the prefix maps keep the checkout's path out of the objects, so
# that checkouts share their cache entries.
kbuild() {
	local maps="-fdebug-prefix-map=$out=. -fmacro-prefix-map=../${src##*/}/="
	local compiler=(CC="ccache ${cross}gcc") host_compiler='ccache gcc'

	! uses_llvm || compiler=(LLVM=-19 CC="ccache clang-19")
	# rustc links with the host's compiler, and takes only one word for it.
	! grep -qsx CONFIG_RUST=y "$out/.config" || host_compiler=gcc
	env -u MAKEFLAGS -u MAKELEVEL -u MFLAGS CCACHE_BASEDIR="$build" \
		make -C "$src" --no-print-directory -j"$JOBS" O="$out" ARCH="$ARCH" \
		CROSS_COMPILE="$cross" "${compiler[@]}" HOSTCC="$host_compiler" \
		KCFLAGS="$maps" KAFLAGS="$maps" "$@"
}

install_modules() {
	local sum

	sum=$(cd "$out" && sed 's/\.o$/.ko/' modules.order |
		xargs cksum modules.builtin include/config/kernel.release)
	if [[ -d $out/modules && $sum = "$(cat "$out/modules.sum" 2>/dev/null)" ]]; then
		return
	fi
	kbuild -s INSTALL_MOD_PATH="$out/modules" INSTALL_MOD_STRIP=1 modules_install
	echo "$sum" >"$out/modules.sum"
}

# The image is installed by renaming, so that a guest that is starting never reads half an image.
install_image() {
	! cmp -s "$out/$kernel_image" "$out/image" || return 0
	cp "$out/$kernel_image" "$out/image.new"
	mv "$out/image.new" "$out/image"
}

# Remove the objects $@ from $out, and print those that its configuration builds.
configured_objects() {
	local directories

	mapfile -t directories < <(printf '%s\n' "$@" | sed -E 's,^(kernel/trace/).*,\1,; s,[^/]*$,,' | sort -u)
	(cd "$out" && rm -f "$@")
	kbuild -n -k "${directories[@]}" 2>/dev/null | grep -oE -- '-c -o [^ ]+' | cut -d ' ' -f 3 |
		grep -xFf <(printf '%s\n' "$@") | sort -u || true
}

# Name the failures among the "ok" and "not ok" lines of file $1, count all, and fail if any did.
count_results() {
	awk '/^not ok / { failed++; print "failed: " substr($0, 8) }
		/^ok / { if (/# SKIP/) skipped++; else passed++ }
		END { printf "%d passed, %d failed, %d skipped\n", passed, failed, skipped; exit failed > 0 }' "$1"
}

# Console lines that mean the kernel is in trouble. A warning after a driver's name is only advice.
alarms='(^|[]] )WARNING: |BUG:|kernel BUG at|Oops|'
alarms+='detected (expedited )?stall|blocked for more than|Out of memory|Kernel panic|'
alarms+='on deprecated workqueue|UBSAN:|hard LOCKUP|suspected memory leak|Invalid wait context|Unpatched return thunk|Found insecure W\+X'

# Print the directory that image $1 was built in, or that it was copied to with its modules.
build_dir_of() {
	local dir=${1%/"$kernel_image"}

	[ -d "$dir" ] || dir=${1%/*}
	echo "$dir"
}

# Set IMAGE and MODULES to the kernel to boot: ours, unless the caller named one.
choose_kernel() {
	[ -e "${IMAGE:=$out/image}" ] || die "$IMAGE does not exist; make builds it"
	IMAGE=$(realpath "$IMAGE")
	MODULES=$(realpath -m "${MODULES:-$(build_dir_of "$IMAGE")/modules}")
	export IMAGE MODULES
}

# End our children $@, and wait for them. This never fails, though any may have ended
# already: a failure in an EXIT trap would cut it short and become the script's status.
stop() {
	[ $# != 0 ] || return 0
	kill "$@" 2>/dev/null || true
	wait "$@" 2>/dev/null || true
}

stop_jobs() {
	local running

	mapfile -t running < <(jobs -rp)
	stop "${running[@]}"
}

# The status of a script that needs a package which Debian no longer offers.
not_offered=4

# The status of a program that wrote to a pipe which nobody reads any more.
broken_pipe=141

# Make the directory $scratch. It lasts until exit, and so do the script's background jobs.
make_scratch() {
	mkdir -p "$build"
	scratch=$(mktemp -d "$build/scratch.XXXXXX")
	trap 'stop_jobs; rm -rf "$scratch"' EXIT
}
