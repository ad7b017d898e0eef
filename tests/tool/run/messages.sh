#!/usr/bin/env bash
# What cannot work is refused, with a message that says what to do.
# shellcheck source=tests/tool/run/common.sh
source "${top_srcdir:?}/tests/tool/run/common.sh"
header=$here/shapes.h

refuses "give the library's header with -H" run -- true
refuses 'give a command after --' run -H "$header"
refuses "'missing.h' file not found" run -H missing.h true
echo 'int read_from(FILE *file);' >needy.h
refuses 'with an earlier -H' run -H needy.h true
refuses "no function that matches 'pool_extra'" run -H "$header" -f 'pool_a*' -f pool_extra true
refuses 'no function is left to log' run -H "$header" -f pool_printf true
refuses 'would overwrite' run -H needy.h --emit needy.h
refuses 'cannot write missing/shim.c' run -H "$header" --emit missing/shim.c
CC=no-such-compiler refuses 'install one, or name it in CC' run -H "$header" true
XDG_CACHE_HOME="$PWD/a b" refuses 'XDG_CACHE_HOME' run -H "$header" true
mkdir -p shared/paramlog && chmod 777 shared/paramlog
XDG_CACHE_HOME=$PWD/shared refuses 'others could put code' run -H "$header" true
mkdir open && chmod 777 open
XDG_CACHE_HOME=$PWD/open/mine refuses 'others could put code' run -H "$header" true
echo 'struct api { int version; int (*CreateTensor)(int rank); }; struct api *get_api(void);' >table.h
refuses 'CreateTensor is a member of struct api, a table of functions' run -H table.h -f 'Create*' true
refuses "--shape 'pool_area.dims:2' applies to no" run -H "$header" --shape pool_area.dims:2 true
refuses "'ghost_t' is no parameter, and is not declared" \
    run -H "$header" --follow 'pool_describe.buffer as ghost_t' true
refuses 'a condition is NAME=VALUE' run -H "$header" --follow 'pool_describe.buffer:1 if filled=0' true

exits_with 127 "$tool" run -H "$header" no-such-program 2>errors
same "$(<errors)" 'paramlog run: cannot run no-such-program: No such file or directory'
exits_with 126 "$tool" run -H "$header" ./needy.h

echo 'int main(void) { return 0; }' >empty.c
if $CC -static empty.c -o static; then
    refuses './static is linked statically' run -H "$header" ./static
    echo "#!$PWD/static" >script && chmod +x script
    refuses 'linked statically' run -H "$header" ./script
else
    skip_part 'a static program' 'a static C library'
fi
privileged=$(find /usr/bin /bin/ -maxdepth 1 \( -perm -4000 ! -uid "$(id -u)" -o -perm -2000 ! -gid "$(id -g)" \) -print -quit)
if [[ $privileged ]]; then
    # With no compiler, it could not be started even if the refusal were missing.
    CC=false refuses 'is set-uid or set-gid' run -H "$header" "$privileged"
else
    skip_part 'a set-uid program' 'one that belongs to someone else'
fi

cat >odd.h <<'END'
#include <stdlib.h>
struct later;
typedef float wide __attribute__((vector_size(32)));
int fine(int), old_style(), takes_later(struct later value), takes_wide(wide value);
int fine(int named);
END
paramlog run -H odd.h -H stdio.h -H needy.h -f 'f*e' -f '*_*' -f memcpy --emit odd.c -H string.h 2>errors
contains "$(<errors)" 'without a prototype: old_style'
contains "$(<errors)" 'incomplete or unnamed type: takes_later'
contains "$(<errors)" 'wide vector by value: takes_wide'
contains "$(<errors)" 'needed by the shim: memcpy'
contains "$(<odd.c)" 'int paramlog_wrap_fine(int named,'
# The C library's functions come along with a header, but do not match a *.
paramlog run -H odd.h --emit odd.c
same "$(grep -c ^PARAMLOG_EXPORT_ odd.c)" 1
