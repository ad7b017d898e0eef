#!/usr/bin/env bash
# find_package gives three targets, from an install that is not where it was configured to be.
# shellcheck source=tests/build/consumers/common.sh
source "${top_srcdir:?}/tests/build/consumers/common.sh"
need cmake
take_project cmake

cmake -S . -B build -DCMAKE_PREFIX_PATH="$libdir/cmake"
cmake --build build
expect_on build/app-on
expect_off build/app-off
"expect_${gate:?}" build/app-paramlog

if [[ -e $libdir/libparamlog.a ]]; then
    cmake -S . -B build -Dparamlog_USE_STATIC_LIBS=ON
    cmake --build build --target app-on
    expect_on build/app-on
    expect_self_contained build/app-on
else
    skip_part "static linking" libparamlog.a
fi

sed -i 's/paramlog 0.1/paramlog 999/' CMakeLists.txt
! cmake -S . -B build 2>errors || fail "this release passes for a later one"
contains "$(<errors)" 'requested version "999"'
