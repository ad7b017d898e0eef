#!/usr/bin/env bash
# Runs the tests on the posix back end, chosen on Linux.
#     posix.sh quick    those of what a back end does: modes, fork, crashes, outputs and dumps
#     posix.sh full     all
set -euo pipefail
source tests/platforms/common.sh
arguments=(--with-backend=posix --enable-logging --enable-werror --disable-static CXXFLAGS=-O0)

if [[ $1 == full ]]; then
    configure_for posix "${arguments[@]}" CFLAGS=-O2
    make_in "$work/posix" check VERBOSE=1
else
    programs=(paramlog tests/platforms/same_lines tests/tensor/driver)
    tests=(tests/platforms/same_lines.sh tests/runtime/{crashes,fork_and_exit}
        tests/sink/failing_outputs tests/tensor/dumps.py)
    configure_for posix-quick "${arguments[@]}" CFLAGS=-O0 CXX=no
    quietly make_in "$work/posix-quick" "${programs[@]}"
    make_in "$work/posix-quick" check-TESTS VERBOSE=1 TESTS="${tests[*]}" check_PROGRAMS= \
        check_LTLIBRARIES= check_DATA=
fi
