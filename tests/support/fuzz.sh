# shellcheck shell=bash
# Sourced by the tests named fuzz.sh. They run for a moment in `make check`, and long in `make fuzz`.
: "${top_srcdir:?run this through make check}"
# shellcheck source=tests/support/common.sh
source "$top_srcdir/tests/support/common.sh"

# fuzz CORPUS_DIRECTORY CLANG_ARGUMENT...: builds a libFuzzer target, and runs it.
fuzz() {
    local corpus=$1 sanitizers=-fsanitize=fuzzer,address,undefined
    shift
    need clang
    clang "$sanitizers" -x c - -o probe <<<'int LLVMFuzzerTestOneInput(void) { return 0; }' || {
        echo "SKIP: needs libFuzzer"
        exit 77
    }
    clang -std=c11 -g1 "$sanitizers" -fno-sanitize-recover=all -D_GNU_SOURCE -DPARAMLOG_ENABLED=1 \
        -DFUZZING_BUILD_MODE_UNSAFE_FOR_PRODUCTION -I"$top_srcdir/include" -I"$top_srcdir/src" \
        "$@" -o fuzzer
    # Left to itself, libFuzzer ends with 77, the status of a skip, when the target aborts.
    ./fuzzer -error_exitcode=1 -seed=1 -timeout=20 -max_total_time="${FUZZ_SECONDS:-2}" -verbosity=0 \
        -print_final_stats=1 -artifact_prefix="${top_builddir:?}/" "$corpus"
}
