#!/usr/bin/env bash
# Builds for other systems, compilers and processors, and runs what can be run here.
#     run.sh quick [PLATFORM...]    every back end, briefly: `.ci/run platforms`
#     run.sh full [PLATFORM...]     `make check-platforms`
# It needs Debian 12 on x86-64, and micromamba. It works under build-platforms/, where it leaves
# each platform's result as Automake leaves a test's.
set -euo pipefail
cd "$(dirname "$0")/../.."
source tests/platforms/common.sh

back_ends=(posix macos freebsd windows none)
others=(netbsd aarch64 arm musl gcc-10 gcc-16 clang-13 clang-19)

# A script exits with 77 if it cannot run, and prints "SKIP: " before a part that it leaves out.
run_script() (
    # This names libraries built for this machine, which other platforms cannot link.
    [[ $1 == posix ]] || unset GGML_PREFIX
    case $1 in
    posix | windows | none) "tests/platforms/$1.sh" "$depth" ;;
    macos | freebsd | netbsd) tests/platforms/link_only.sh "$depth" "$1" ;;
    *) tests/platforms/linux.sh "$1" ;;
    esac
)

run_platform() {
    local start=$SECONDS status=0 result
    say "Platform $1"
    run_script "$1" 2>&1 | tee "$work/$1.log" || status=$?
    case $status in
    0) result=PASS ;;
    77) result=SKIP ;;
    *) result=FAIL ;;
    esac
    {
        echo ":global-test-result: $result"
        sed -n '/^SKIP: tests\//!s/^SKIP: /:test-result: SKIP /p' "$work/$1.log"
    } >"$work/$1.trs"
    summary+=("$(printf '%-10s %s %4d s' "$1" $result $((SECONDS - start)))")
}

depth=${1-}
case $depth in
quick) platforms=("${back_ends[@]}") packages=ci ;;
full) platforms=("${back_ends[@]}" "${others[@]}") packages=platforms ;;
*) die "usage: run.sh quick|full [PLATFORM...]" ;;
esac
shift
(($# > 0)) || set -- "${platforms[@]}"
for name; do
    [[ " ${platforms[*]} " == *" $name "* ]] || die "no platform '$name': choose from ${platforms[*]}"
done
install_packages $packages || die "cannot run without these"
[[ -x configure ]] || quietly autoreconf --install
mkdir -p "$work"

summary=()
for name; do
    run_platform "$name"
done
printf '%s\n' "${summary[@]}"
[[ ${summary[*]} != *FAIL* ]]
