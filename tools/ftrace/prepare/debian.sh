# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2154
# Fetching Debian's packages without installing them. apt works on lists of our
# own, so this needs no root and leaves the machine's apt as it is.

# Make "${apt[@]}" the options of an apt that keeps its state in the directory $1.
private_apt() {
	apt_state=$1
	apt=(-o "APT::Architecture=$debian_arch" -o "APT::Architectures=$debian_arch"
		-o "APT::Sandbox::User=$(id -un)" -o "Dir::State=$1" -o Dir::State::status=/dev/null
		-o "Dir::Cache=$1")
	mkdir -p "$1"/{lists,archives}/partial
}

# Print where this machine gets Debian's packages, if it does.
debian_mirror() {
	# shellcheck disable=SC2016 # apt expands it.
	local ask=(indextargets --format '$(REPO_URI)' 'Label: Debian')

	command -v apt-get >/dev/null || return 0
	{
		# A new machine has sources, but no lists yet.
		if ! apt-get "${ask[@]}" | grep .; then
			private_apt "$build/apt-machine"
			apt-get -qq "${apt[@]}" update >&2 || true
			apt-get "${apt[@]}" "${ask[@]}"
		fi
	} | sed -n 1p
}

# Make "${apt[@]}" see the mirror $1 alone, and of it the sources $2..., such as "deb-src trixie".
use_sources() {
	local source

	private_apt "$build/apt-$ARCH"
	for source in "${@:2}"; do
		echo "${source% *} [signed-by=/usr/share/keyrings/debian-archive-keyring.gpg] $1 ${source#* } main"
	done >"$apt_state/sources.list"
	apt+=(-o "Dir::Etc::sourcelist=$apt_state/sources.list" -o Dir::Etc::sourceparts=-
		-o Dir::Etc::preferencesparts=/dev/null -o APT::Get::List-Cleanup=false)
	apt-get -qq "${apt[@]}" --error-on=any update
}

# Unpack the packages $2..., and all that they need, as a guest's root in the directory $1.
unpack_packages() {
	local dir package link

	apt-get -qq "${apt[@]}" clean
	apt-get -qq "${apt[@]}" install -y --download-only --no-install-recommends "${@:2}" >&2 ||
		die "could not download Debian's packages for $debian_arch"
	for dir in bin sbin lib lib64; do
		mkdir -p "$1/usr/$dir"
		ln -s "usr/$dir" "$1/$dir"
	done
	for package in "$apt_state"/archives/*.deb; do
		dpkg-deb --fsys-tarfile "$package" |
			tar -x --keep-directory-symlink --no-same-owner --exclude=./usr/share/{doc,locale,man} -C "$1"
	done
	# The linker follows these from outside the guest.
	find "$1/usr/lib" -name '*.so' -lname '/*' | while read -r link; do
		ln -sfr "$1$(readlink "$link")" "$link"
	done
	# What the packages' own scripts would have done.
	ln -sf mawk "$1/usr/bin/awk"
	ln -sf busybox "$1/usr/bin/which"
}
