#!/usr/bin/env bash
# A user's way in, from the tarball and from a clone: build outside the checkout with no optional
# package, C++ compiler or Python, install, remove the sources, and log.
# shellcheck source=tests/support/common.sh
source "${top_srcdir:?}/tests/support/common.sh"
tarball=${1:?usage: from_source.sh TARBALL}
unset "${!PARAMLOG_@}" "${!with_@}" MAKEFLAGS MAKELEVEL CC CXX CFLAGS

mkdir bin tarball
ln -s /usr/bin/* bin
rm -f bin/*++* bin/python* bin/*clang*
tar -xzf "$tarball" -C tarball --strip-components=1
git clone --quiet "file://$top_srcdir" clone
export PATH=$PWD/bin
(cd clone && autoreconf --install)

for source in tarball clone; do
    prefix=$PWD/$source-prefix
    (
        cd "$source"
        PKG_CONFIG_LIBDIR=/nonexistent PYTHON=false ./configure --quiet --enable-logging \
            --without-libclang --prefix="$prefix"
        make -s -j2 install
    )
    rm -rf "$source"
    read -ra flags <<<"$(PKG_CONFIG_LIBDIR=$prefix/lib/pkgconfig pkg-config --cflags --libs paramlog)"
    cc "$top_srcdir/tests/build/consumers/app.c" "${flags[@]}" -Wl,-rpath,"$prefix/lib" -o app
    contains "$(./app 2>&1)" " input.shape=1x224x224x3 "
    PARAMLOG_MODE=recorder PARAMLOG_OUTPUT=$source.rec ./app
    contains "$("$prefix/bin/paramlog" recover "$source.rec")" " input.shape=1x224x224x3 "
    echo "ok: installed from the $source"
done
