#!/usr/bin/env bash
# Unpacks Debian's packages of Arm Compute Library for arm64, and prints the ARM_COMPUTE_PREFIX that
# the test takes. Debian 12 has none for x86, and to install these the system would need a second
# architecture. So the package lists are our own, and it needs no root.
#     fetch.sh DIRECTORY
set -euo pipefail
mkdir -p "${1:?give a directory}"
cd "$1"

if [[ ! -d usr ]]; then
    state=$(mktemp -d "$PWD/apt.XXXXXX")
    trap 'rm -rf "$state"' EXIT
    mkdir -p "$state/lists/partial"
    apt=(apt-get -qq -o Dir::State::Lists="$state/lists" -o Dir::Cache="$state"
        -o Dir::Etc::SourceList="$state/sources.list" -o Dir::Etc::SourceParts=-
        -o APT::Architecture=arm64 -o APT::Architectures=arm64 -o Acquire::Languages=none
        -o APT::Sandbox::User="$(id -un)")
    release=$(sed -n 's/^VERSION_CODENAME=//p' /etc/os-release)
    # shellcheck disable=SC2016 # apt's own variables
    apt-get indextargets --no-release-info --format 'deb [arch=arm64] $(REPO_URI) $(RELEASE) main' \
        "Release: $release" | sort -u >"$state/sources.list"
    (
        cd "$state"
        "${apt[@]}" update
        "${apt[@]}" download '^libarm-compute([0-9]+|-dev)$'
        for package in ./*.deb; do
            dpkg-deb --extract "$package" root
        done
    ) >&2
    mv "$state/root/usr" usr
fi
echo "$PWD/usr"
