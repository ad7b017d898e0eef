#!/usr/bin/env bash
# Every kind of file, compiler and DWARF version gives the same header.
# shellcheck source=tests/tool/describe/common.sh
source "${top_srcdir:?}/tests/tool/describe/common.sh"

need gcc clang ar objcopy
describe() {
    paramlog describe "$1" layer value node _Host wire 'struct twin' -f 'net_*'
}
gcc -g -c types.c
expected=$(describe types.o)
contains "$expected" 'struct layer, kernel'
agrees() {
    [[ $(describe "$1") == "$expected" ]] || fail "$*: $(diff <(describe "$1") - <<<"$expected")"
}

echo 'int main(void) { return 0; }' >main.c
gcc -c main.c
for compiler in gcc clang; do
    for version in 4 5; do
        "$compiler" -gdwarf-$version -O2 -fPIC -c types.c
        rm -f libtypes.a
        ar rc libtypes.a main.o types.o
        gcc -shared types.o -o libtypes.so
        gcc main.o types.o -o program
        for file in types.o libtypes.a libtypes.so program; do
            agrees "$file" "$compiler" "DWARF $version"
        done
    done
    for flag in -gz -gsplit-dwarf; do
        "$compiler" -g $flag -c types.c
        gcc main.o types.o -o program
        agrees program "$compiler" $flag
    done
done

gcc -g -fdebug-types-section main.o types.c -o program
agrees program "type units"
gcc -g -flto -shared -fPIC types.c -o libtypes.so
agrees libtypes.so "link-time optimisation"
objcopy --only-keep-debug libtypes.so libtypes.debug
objcopy --strip-debug --add-gnu-debuglink=libtypes.debug libtypes.so
agrees libtypes.so "a separate debug file"

gcc -g -c types.c -o gcc.o
clang -gdwarf-4 -c types.c -o clang.o
ar rc both.a gcc.o clang.o
agrees both.a "types that two compilers repeat"
