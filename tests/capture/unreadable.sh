#!/usr/bin/env bash
# With pointers=check, memory that cannot be read is shown as that, and valid memory draws no report.
# shellcheck source=tests/tool/common.sh
source "${top_srcdir:?}/tests/tool/common.sh"
unset "${!PARAMLOG_@}"
if [[ $CFLAGS == *-fsanitize* ]]; then
    echo "SKIP: needs a library without sanitizers"
    exit 77
fi

# build NAME COMPILER...
build() {
    "${@:2}" -O0 -g -D_GNU_SOURCE -DPARAMLOG_ENABLED=1 -I"$top_srcdir/include" \
        "$top_srcdir/tests/capture/pointers.c" -o "$1" \
        -L"$top_builddir/.libs" -Wl,-rpath,"$top_builddir/.libs" -lparamlog
}

# fields COMMAND...: what follows caller= in its lines, with names for the addresses.
fields() {
    "$@" >names.sed 2>log || fail "$* ended with status $?: $(<log)"
    sed -f names.sed log | sed -E 's/^ts=.* caller=[^ ]* //; s/ [a-z]*\.(dtype|layout|hash)=[^ ]*//g'
}

valid='text=ab
msg="ab b"
text=xyz
msg="xyz xyz"
node.id=1 node.label=a node.next=null
t.shape=3 t.min=1 t.max=3 t.mean=2 t.std=0.816496580927726 t.nan=0 t.inf=0 t.zero=0'
valid+=$'\n'$valid

unreadable='text="<unreadable HOLE>" texts.0=ok texts.1="<unreadable HOLE>" errno=33
outer.id=1 outer.label=a outer.next.id=2 outer.next.label="<unreadable HOLE>" outer.next.next="<unreadable HOLE>" half="<unreadable HOLE-8>" secret="<unreadable HOLE>" errno=33
list="<unreadable HOLE-8>" dims="<unreadable HOLE-8>"
text="<unreadable HOLE-3>" counted="<unreadable HOLE-3>"
msg="1% 2.0 <unreadable HOLE>|xyz|<unreadable HOLE-3>|3 z"
buffer="\"<unreadable HOLE-8>\""
msg="check failed: 1 == 2" 1=1 2=2 half="<unreadable HOLE-8>"
info.shape=2 info.strides="<unreadable HOLE>" info.blocking="<unreadable HOLE>"
info.shape=2x0x0x0x0x0x0x0x...+992 info.strides=[1,2,3,4,5,6,7,8,...+992]'
in_cxx='view="<unreadable HOLE>" vector="<unreadable HOLE>" owner="<unreadable HOLE-8>" *half="<unreadable HOLE-8>"'

no_data='t.error="the data is unreadable, or smaller than the description"'
values="lost.error=\"the tensor is unreadable\"
t.shape=268435456 $no_data
t.shape=268435456 $no_data
t.shape=268435456 $no_data
t.shape=2 t.min=0 t.max=0 t.mean=0 t.std=0 t.nan=0 t.inf=0 t.zero=2
t.shape=2 $no_data
t.shape=1 t.name=\"<unreadable HOLE>\" t.error=\"the name is unreadable\"
t.shape=1 t.error=\"a list of the quantization is unreadable\""

check_program() {
    same "$(fields "$1" valid)" "$valid"
    same "$(fields "$1" unreadable)" "$2"
    same "$(PARAMLOG_DUMP_DIR=dumps PARAMLOG_FILTER='tensor:x=off' fields "$1" values |
        sed -E 's/ t\.(strides|quantization\.[a-z]*)=("[^"]*"|[^ ]*)//g')" "$values"
}

check_inline() {
    fields "$1" inline >lines
    same "$(grep -c 'check failed.* fault.cause=unreadable .*<unreadable HOLE' lines)" 4
    if grep -q '^dl\.' lines; then
        contains "$(<lines)" 'dl.dlpack.shape="<unreadable HOLE>"'
        contains "$(<lines)" 'dl.shape=2 dl.strides="<unreadable HOLE>"'
    else
        skip_part DLPack dlpack/dlpack.h
    fi
}

read -ra cc <<<"$CC"
read -ra cxx <<<"$CXX -std=c++17 -xc++"
build today "${cc[@]}"
check_program ./today "$unreadable"
check_inline ./today
if command -v "${cxx[0]}" >/dev/null; then
    build cxx "${cxx[@]}"
    check_program ./cxx "$unreadable"$'\n'"$in_cxx"
    check_inline ./cxx
    contains "$(<lines)" 'bits="<unreadable 0x'
else
    skip_part C++ "${cxx[0]}"
fi

# The other modes trust pointers unless they are told to check them.
for mode in async recorder; do
    export PARAMLOG_MODE=$mode PARAMLOG_OUTPUT=$mode.out
    (ulimit -c 0 && ! ./today unreadable) &>/dev/null || fail "$mode checks pointers by default"
    rm -f $mode.out
    PARAMLOG_POINTERS=check ./today unreadable >names.sed
    [[ $mode == async ]] && command=(show --format=logfmt) || command=(recover)
    same "$(paramlog "${command[@]}" $mode.out | grep -o '<unreadable ' | wc -l)" \
        "$(grep -o '<unreadable ' <<<"$unreadable" | wc -l)"
done
unset "${!PARAMLOG_@}"

# A report would be among the lines.
if command -v valgrind >/dev/null; then
    same "$(fields valgrind -q --error-exitcode=9 ./today valid)" "$valid"
    same "$(fields valgrind -q --error-exitcode=9 ./today unreadable)" "$unreadable"
else
    skip_part "the run under valgrind" valgrind
fi
if "${cc[@]}" -fsanitize=address -x c - -o empty <<<'int main(void) { return 0; }' 2>/dev/null; then
    build sanitized "${cc[@]}" -fsanitize=address
    same "$(fields ./sanitized valid)" "$valid"
    same "$(fields ./sanitized unreadable)" "$unreadable"
else
    skip_part "the run under ASan" "its runtime"
fi
