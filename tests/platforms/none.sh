#!/usr/bin/env bash
# Builds for a Cortex-M, and runs the programs under qemu, on the board of examples/cortex-m.
#     none.sh quick    the example with its sizes, the same lines, and tests/bare
#     none.sh full     those for more processors, compilers and limits, and under sanitizers
set -euo pipefail
source tests/platforms/common.sh
out=$work/none
example=examples/cortex-m
host=$work/single
warnings=(-Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wcast-qual -Wdouble-promotion -Wvla -Wundef -Werror)
small=(-mthumb -ffunction-sections -fdata-sections --specs=nano.specs)
for_board=(--specs=nosys.specs -nostartfiles "-T$example/board.ld" '-Wl,--gc-sections')
for program in arm-none-eabi-gcc qemu-system-arm cmake; do
    has_program $program || skip $program
done

# run PROGRAM: prints what it sends. Time goes by instructions, so every run is the same.
run() {
    timeout 120 qemu-system-arm -M "${machine:-mps2-an386}" -icount shift=0 -display none \
        -serial stdio -no-reboot -kernel "$1" </dev/null
}

# use_processor NAME FLAG...: compiles the library from the single header, for later calls of `build`.
use_processor() {
    directory=$out/$1 flags=("${@:2}" "${small[@]}" -DPARAMLOG_ENABLED=1)
    mkdir -p "$directory"
    arm-none-eabi-gcc "${flags[@]}" -c "$out/single/paramlog.c" -o "$directory/paramlog.o"
    arm-none-eabi-gcc "${flags[@]}" -Iinclude -c $example/board.c -o "$directory/board.o"
}

# build NAME SOURCE_OR_FLAG...
build() {
    arm-none-eabi-gcc "${flags[@]}" -Wall -Wextra -Werror -Iinclude "${@:2}" "$directory"/*.o \
        "${for_board[@]}" -o "$directory/$1.elf"
}

# build_and_run NAME SOURCE_OR_FLAG...: leaves the output in $directory/NAME.log.
build_and_run() {
    build "$@"
    run "$directory/$1.elf" >"$directory/$1.log"
}

# expect_pass LOG
expect_pass() {
    [[ $(tail -n 1 "$1") == passed ]] || die "$1: $(<"$1")"
}

# expect_no_difference HOST_LOG LOG [OPTION...]
expect_no_difference() {
    quietly "$host/paramlog" diff "$@"
    ! grep -q 'truncated=\|^paramlog: \|^board: ' "$2" || die "$2 is not whole"
}

# growth OFF ON: prints the bytes of flash and of static RAM that the second program has more.
growth() {
    arm-none-eabi-size "$1" "$2" |
        awk 'NR > 1 { flash = $1 + $2 - flash; ram = $2 + $3 - ram } END { print flash, ram }'
}

# expect_small OFF ON
expect_small() {
    local flash ram
    read -r flash ram < <(growth "$@")
    echo "${2#"$out"/} adds $flash bytes of flash and $ram of RAM"
    ((flash <= 40 * 1024 && ram <= 16 * 1024)) || die "that is over 40 KiB or 16 KiB"
    ! grep -wE '_?(malloc|sbrk)(_r)?' <(arm-none-eabi-nm "$2") || die "$2 has a heap"
}

build_for_host() {
    quietly make_in "$host" paramlog libparamlog.la
    run_on_host example -DLOG_VALUES $example/main.c
}

# run_on_host NAME SOURCE_OR_FLAG...: leaves the log in $out/NAME.log.
run_on_host() {
    cc -DPARAMLOG_ENABLED=1 -Iinclude "${@:2}" "$host/.libs/libparamlog.so" \
        "-Wl,-rpath,$host/.libs" -o "$out/$1"
    "$out/$1" 2>"$out/$1.log"
}

# As docs/bare-metal.md tells a user to.
build_example() {
    quietly cmake -S $example -B "$out/cmake" --toolchain toolchain.cmake
    quietly make_in "$out/cmake"
}

check_example() {
    local made=$out/cmake
    [[ ! $(run "$made/off.elf") ]] || die "the example prints with logging off"
    run "$made/arguments.elf" >"$made/arguments.log"
    expect_no_difference <(head -n 1 "$out/example.log") "$made/arguments.log"
    run "$made/values.elf" >"$made/values.log"
    expect_no_difference "$out/example.log" "$made/values.log"
    expect_small "$made/off.elf" "$made/arguments.elf"
}

check_same_lines() {
    build_and_run logfmt tests/platforms/same_lines.c "$@"
    expect_same_lines "$directory/logfmt.log"
    build_and_run json tests/platforms/same_lines.c -DFORMAT='"json"' "$@"
    expect_same_lines "$directory/json.log"
}

check_behaviour() {
    local name
    check_same_lines -I"$out/single"
    for name in calls limits interrupts; do
        build_and_run $name tests/bare/$name.c
        expect_pass "$directory/$name.log"
    done
    grep -q ' msg="no callback"$' "$directory/calls.log" || die "no line reached stderr"
}

# Sums depend on the order of their terms, and so on the processor.
check_random_values() {
    build_and_run random tests/bare/random_values.c
    expect_no_difference "$out/random.log" "$directory/random.log" --ignore='*.mean,*.std'
    expect_no_difference "$out/random.log" "$directory/random.log" --rtol=1e-9
}

# stack_and_instructions FLAG: prints the two figures for the example, built with that flag.
stack_and_instructions() {
    arm-none-eabi-gcc "${flags[@]}" "$1" -Iinclude $example/{main,board}.c tests/bare/stack.c \
        "$directory/paramlog.o" -Wl,--wrap=main "${for_board[@]}" -o "$directory/stack.elf"
    run "$directory/stack.elf" | sed -n 's/^stack \([0-9]*\), instructions /\1 /p' | grep .
}

# cost_row TITLE PROGRAM FLAG
cost_row() {
    local off on
    off=$(stack_and_instructions -UPARAMLOG_ENABLED)
    on=$(stack_and_instructions "$3")
    echo "$(growth "$out/cmake/off.elf" "$out/cmake/$2.elf") $on $off" |
        awk -v title="$1" '{ printf "| %s | %d | %d | %d | %d |\n", title, $1, $2, $3 - $5, $4 - $6 }' |
        sed -E ':more; s/([0-9])([0-9]{3})\b/\1,\2/; t more'
}

# The table of docs/bare-metal.md.
report_costs() {
    echo "| The program logs | Flash | Static RAM | Stack | Instructions |"
    echo "|---|---|---|---|---|"
    cost_row "The convolution's arguments" arguments -ULOG_VALUES
    cost_row "Those, statistics and a grid" values -DLOG_VALUES
}

quick() {
    make_single_header "$out/single"
    {
        build_for_host
        build_example
    } &
    use_processor m4 -mcpu=cortex-m4 -Os
    check_behaviour
    wait $!
    check_example
    build arguments $example/main.c
    expect_small "$out/cmake/off.elf" "$directory/arguments.elf"
}

# CMake and the single header both silence the library's warnings.
check_warnings() {
    local sources
    mapfile -t sources < <(find "$out/cmake" -name '*.c.obj' | sed -n 's|.*/libparamlog.dir/\(.*\)\.obj|\1|p')
    arm-none-eabi-gcc -mcpu=cortex-m4 -std=c11 -fsyntax-only "${warnings[@]}" -Iinclude -Isrc \
        -D_GNU_SOURCE -DPARAMLOG_ENABLED=1 -DPARAMLOG_NO_SITES_ "${sources[@]}"
}

# The back end, chosen on Linux. Its stderr is a stream there.
check_under_sanitizers() {
    local name options=(-O1 -g '-fsanitize=address,undefined' -fno-sanitize-recover=all
        -DPARAMLOG_ENABLED=1 -DPARAMLOG_BACKEND_NONE)
    clang "${options[@]}" -c "$out/single/paramlog.c" -o "$out/sanitized.o"
    for name in calls limits; do
        clang "${options[@]}" -Iinclude tests/bare/$name.c "$out/sanitized.o" -o "$out/$name"
        "$out/$name" >"$out/$name.log" 2>&1 || true
        expect_pass "$out/$name.log"
    done
    grep -q ' msg="no callback"$' "$out/calls.log" || die "no line reached stderr"
    clang -O1 -g -fsanitize=thread -DPARAMLOG_ENABLED=1 -DPARAMLOG_BACKEND_NONE -pthread -Iinclude \
        tests/bare/tasks.c "$out/single/paramlog.c" -o "$out/tasks"
    quietly "$out/tasks"
}

# Each line is there, and is cut or the same as with the default limits.
check_smallest_limits() {
    use_processor smallest -mcpu=cortex-m4 -Os -DPARAMLOG_MAX_{FIELDS=16,ENUMERATORS=1,NAME_BYTES=256} \
        -DPARAMLOG_MAX_{VALUE_BYTES=128,LINE=512,SETTING=32,SEEN=1,TASKS=1}
    build_and_run json tests/platforms/same_lines.c -DFORMAT='"json"'
    grep -q '"truncated":true' "$directory/json.log" || die "nothing is cut"
    grep -v '^paramlog: ' "$directory/json.log" |
        jq --slurp --exit-status --slurpfile whole "$out/m4/json.log" '
            length == ($whole | length) and
            ([., $whole] | transpose | all(.[0].truncated or .[0].args == .[1].args))' >/dev/null ||
        die "$directory/json.log loses something silently"
    build arguments $example/main.c
    echo "smallest limits: flash and RAM $(growth "$out/cmake/off.elf" "$directory/arguments.elf")"
}

check_cxx() {
    arm-none-eabi-g++ "${flags[@]}" -std=c++17 -fno-exceptions -fno-rtti -Wall -Wextra -Werror \
        -Iinclude -c tests/bare/classes.cpp -o "$out/classes.o"
    build_and_run classes "$out/classes.o"
    run_on_host classes tests/bare/classes.cpp -fno-exceptions
    expect_no_difference "$out/classes.log" "$directory/classes.log"
}

full() {
    quick
    report_costs
    check_warnings
    run_on_host random tests/bare/random_values.c
    check_random_values

    check_cxx

    say "Cortex-M4 with its floating-point unit, -O2"
    use_processor m4f -mcpu=cortex-m4 -mfloat-abi=hard -O2
    check_behaviour
    check_random_values

    say "Cortex-M7 with doubles, -O0"
    use_processor m7 -mcpu=cortex-m7 -mfloat-abi=hard -O0
    machine=mps2-an500 check_behaviour

    say "Cortex-M0+, run on a Cortex-M3"
    use_processor m0 -mcpu=cortex-m0plus -Os
    arm-none-eabi-gcc "${flags[@]}" -c $example/atomics.c -o "$directory/atomics.o"
    machine=mps2-an385 check_behaviour

    say "The smallest limits, and sanitizers"
    check_smallest_limits
    check_under_sanitizers
}

"$@"
