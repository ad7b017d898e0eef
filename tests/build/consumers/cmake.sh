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

# ask SETUP ARGUMENTS: says what a project finds in a copy of the install.
cp -R "$stage" copy
copy=$PWD/copy${libdir#"$stage"}
ask() {
    rm -rf asks
    mkdir asks
    cat >asks/CMakeLists.txt <<END
cmake_minimum_required(VERSION 3.10)
project(asks NONE)
$1
find_package(paramlog $2 REQUIRED PATHS "$copy/cmake" NO_DEFAULT_PATH)
get_target_property(needs paramlog::on INTERFACE_LINK_LIBRARIES)
message("found; needs \${needs}")
END
    cmake -Wno-deprecated -S asks -B asks/build 2>&1 | tr -s ' \n' ' ' || echo refused
}
# refused ANSWER REASON
refused() {
    contains "$1" "$2"
    contains "$1" refused
}

refused "$(ask '' 999)" 'requested version "999"'
contains "$(ask '' 'COMPONENTS on off OPTIONAL_COMPONENTS tool')" 'found;'
refused "$(ask '' 'COMPONENTS of')" 'no component of:'
refused "$(ask 'set(CMAKE_SIZEOF_VOID_P 2)' '')" 'bit)'
touch "$copy/libparamlog.a"
contains "$(ask 'option(STATIC "" ON)
set(paramlog_USE_STATIC_LIBS ON)' '')" 'found; needs -pthread'
rm "$copy/libparamlog.a"
refused "$(ask 'set(paramlog_USE_STATIC_LIBS ON)' '')" 'libparamlog.a is missing'
