#!/usr/bin/env bash
# The tarball holds every file under version control, but for what only CI and Git use.
# shellcheck source=tests/support/common.sh
source "${top_srcdir:?}/tests/support/common.sh"
need git make
unset MAKEFLAGS
git -C "$top_srcdir" ls-files --error-unmatch configure.ac >/dev/null 2>&1 || {
    echo "SKIP: needs a Git checkout"
    exit 77
}

make -s -C "$top_builddir" distdir distdir="$PWD/dist" top_distdir="$PWD/dist"
git -C "$top_srcdir" ls-files | sort >tracked
missing=$(comm -23 tracked <(find dist -type f -printf '%P\n' | sort))
no_match -vxE '\.gitignore|\.clang-(format|tidy)|\.ci/run' <<<"$missing"
