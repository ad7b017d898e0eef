#!/usr/bin/env bash
# Meson finds the pkg-config modules.
# shellcheck source=tests/build/consumers/common.sh
source "${top_srcdir:?}/tests/build/consumers/common.sh"
need meson ninja
take_project meson

meson setup build
ninja -C build
expect_off build/app

meson configure build -Dlogging=true
ninja -C build
expect_on build/app
