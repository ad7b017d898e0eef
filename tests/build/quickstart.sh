#!/usr/bin/env bash
# What quickstart does about missing packages. It runs in a copy, with a PATH that holds a few real
# tools and stand-ins for the rest, so nothing is installed and nothing is built.
# shellcheck source=tests/support/common.sh
source "${top_srcdir:?}/tests/support/common.sh"

mkdir -p bin tree/.ci
cp "$top_srcdir/quickstart" tree
cp "$top_srcdir"/.ci/{common.sh,packages} tree/.ci
for program in bash cat dirname env; do
    ln -s "$(command -v "$program")" bin
done

# stand_in PROGRAM BODY
stand_in() {
    printf '#!/usr/bin/env bash\n%s\n' "$2" >"bin/$1"
    chmod +x "bin/$1"
}

# It never gets as far as success, for autoreconf is missing or fails.
quickstart() {
    : >calls
    ! output=$(env -i PATH="$PWD/bin" tree/quickstart "$@" 2>&1) || fail "no failure: $output"
}

stand_in nproc 'echo 1'
for program in cc make automake pkg-config; do
    stand_in "$program" 'exit 0'
done

quickstart
contains "$output" "Usage: ./quickstart demo|check"

# Off Debian, it names what is missing.
quickstart demo
contains "$output" $'Missing, by their Debian names: autoconf libtool\n'

stand_in dpkg 'exit 0'
stand_in apt-get "echo \"apt-get \$*\" >>'$PWD/calls'"
stand_in id 'echo 1000'
quickstart demo
contains "$output" "As root, run: apt-get install autoconf libtool"
same "$(<calls)" ""

stand_in sudo "echo sudo >>'$PWD/calls'; \"\$@\""
quickstart demo
contains "$output" "Installing with sudo apt-get: autoconf libtool"
same "$(grep -c sudo calls)" 2
contains "$output" "Installed, but still not found"

# Root needs no sudo, and the demo needs nothing that only the tests do.
stand_in id 'echo 0'
quickstart demo
contains "$output" "Installing with apt-get: autoconf libtool"
same "$(grep -c sudo calls || true)" 0
same "$(sed -n 's/.* install -y --no-install-recommends //p' calls)" "autoconf libtool"

quickstart check
contains "$(<calls)" " autoconf libtool g++ clang "
[[ $(<calls) != *shellcheck* ]] || fail "the tests do not need the linters"

# With nothing missing, it leaves apt alone and goes on to build.
stand_in libtoolize 'exit 0'
stand_in autoreconf 'echo the cause; exit 1'
quickstart demo
same "$(<calls)" ""
contains "$output" $'the cause\nquickstart: failed: autoreconf'
