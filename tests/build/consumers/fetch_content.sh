#!/usr/bin/env bash
# FetchContent gives the installed package's targets, from a repository that was never configured.
# tests/platforms has add_subdirectory for Windows and for bare metal.
# shellcheck source=tests/build/consumers/common.sh
source "${top_srcdir:?}/tests/build/consumers/common.sh"
need cmake git nm
take_project fetch_content
installed=$libdir/libparamlog.so

# It has the line ends of a checkout on Windows.
mkdir repository
cp -R --no-preserve=mode "$top_srcdir"/{CMakeLists.txt,Makefile.am,cmake,configure.ac,include,m4,src} repository
sed -i 's/$/\r/' repository/{Makefile.am,configure.ac,src/local.am}
(
    cd repository
    unset "${!GIT_@}"
    export GIT_CONFIG_GLOBAL=/dev/null
    git init -q
    git add .
    git -c user.name=test -c user.email=test@example.invalid commit -qm release
    git tag release
)

cmake -S . -B build -DURL="file://$PWD/repository" -DBUILD_SHARED_LIBS=ON -DCMAKE_INSTALL_LIBDIR=lib >said
contains "$(<said)" "paramlog $(pkg-config --modversion paramlog), app ''"
cmake --build build --target app-off app-paramlog
expect_off build/app-off
expect_off build/app-paramlog
same "$(find build -path '*libparamlog*' -name '*.o')" ""

cmake -S . -B build -DPARAMLOG_ENABLE_LOGGING=ON
cmake --build build
cmake --install build --prefix "$PWD/prefix"
libdir=$PWD/prefix/lib
expect_on build/app-paramlog
expect_on prefix/bin/app-on
contains "$(<prefix/share/app.cmake)" paramlog::on

# interface LIBRARY: what programs and the loader see of it.
interface() {
    nm -D --defined-only "$1" | cut -d' ' -f2-
    readelf --dynamic "$1" | grep -oE 'soname.*|NODELETE'
}
if [[ -e $installed ]]; then
    diff <(interface "$installed") <(interface "$libdir"/libparamlog.so.?)
else
    skip_part "the comparison of the two builds" libparamlog.so
fi

! cmake -S repository -B alone 2>errors || fail "CMake passes for the project's own build"
contains "$(<errors)" ./configure
