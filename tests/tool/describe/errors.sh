#!/usr/bin/env bash
# What cannot be described gets a message that says what to do, and no header.
# shellcheck source=tests/tool/describe/common.sh
source "${top_srcdir:?}/tests/tool/describe/common.sh"

need ar objcopy
"${cc[@]}" -g -c types.c
"${cc[@]}" -c types.c -o plain.o
: >empty.o
head -c 2000 types.o >cut.o
mkfifo pipe

refuses 'give a file' describe
refuses 'name a type, or give --functions' describe types.o
refuses 'cannot open absent.o: No such file' describe absent.o layer
refuses 'not a regular file' describe . layer
refuses 'not a regular file' describe pipe layer
refuses 'compile it first' describe types.h layer
refuses 'is not an ELF' describe empty.o layer
refuses 'cut short' describe cut.o layer
refuses 'Compile it with -g' describe plain.o layer
refuses '-fno-eliminate-unused-debug-types' describe types.o layer absent -o out.h
[[ ! -e out.h ]] || fail "a failed run left a header"
refuses "did you mean 'layer'?" describe types.o Layer
refuses "no function 'absent*'" describe types.o -f 'absent*'
refuses "'opaque' is only declared" describe types.o opaque
refuses 'nothing to describe' describe types.o size_t
refuses 'nothing to describe' describe types.o paramlog_level
refuses "--follow 'node.nmae' applies to no field" describe types.o node --follow node.nmae
refuses 'union are never followed' describe types.o value --follow value.text
refuses 'no field name that can be a count' describe types.o node --follow node.dims:name
refuses "--skip 'wire' applies to no type" describe types.o node --skip wire
refuses 'would overwrite types.o' describe types.o layer -o ./types.o
refuses 'No space left' describe types.o layer -o /dev/full

echo 'struct state { int a; } first;' >one.c
echo 'struct state { char *b; } second;' >two.c
"${cc[@]}" -g -c one.c two.c
ar rc clash.a one.o two.o
refuses 'struct state has different definitions. Choose one with --source' describe clash.a state
contains "$(paramlog describe clash.a state --source one.c)" 'struct state, a'
contains "$(paramlog describe clash.a state --source 't*')" 'struct state, PARAMLOG_ADDRESS(b)'

head -c 64 /dev/zero | tr '\0' '\377' >junk
objcopy --update-section .debug_abbrev=junk types.o damaged.o
refuses 'damaged' describe damaged.o layer

# A name from the file must not become code.
LC_ALL=C sed 's/corners/a);b(c,/' types.o >damaged.o
refuses 'damaged' describe damaged.o layer

if ! objcopy --compress-debug-sections=zstd types.o zstd.o; then
    skip_part zstd 'an objcopy that has it'
elif ! paramlog describe zstd.o layer >/dev/null 2>&1; then # a newer libdw reads it
    refuses 'compressed with zstd' describe zstd.o layer
fi
