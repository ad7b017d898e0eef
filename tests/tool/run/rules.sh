#!/usr/bin/env bash
# Rules show what is behind pointers and handles, and nothing else is read.
# shellcheck source=tests/tool/run/common.sh
source "${top_srcdir:?}/tests/tool/run/common.sh"
need_plain_build

build_library plans "$here/plans.c"
build_program user "$here/plans_user.c" -lplans
run=("$tool" run -H "$here/plans.h" --rules "$here/plans.rules")
umask 022

same "$("${run[@]}" -o good.log ./user 64)" "$(./user 64)"
"${run[@]}" -o 'private.%p' ./user 64 >/dev/null
PARAMLOG_MODE=recorder PARAMLOG_OUTPUT=private.rec "${run[@]}" ./user 64 >/dev/null
same "$(stat -c %a good.log private.* | xargs)" '600 600 600'
calls good.log | sed -E 's/ caller=[^ ]*//; s/ span_depth=0//; s/ duration_ns=[N0-9]+//
    s/ y.mean=.*//; /func=(inner|outer)/d; 13,24d' >actual
diff -u - actual <<'END'
func=plan_create event=enter ndims=4 dims=1x3x64x8
func=plan_create event=exit result=0 plan=ADDRESS
func=plan_stride event=enter plan=ADDRESS strides=[2,3]
func=plan_stride event=exit
func=plan_set event=enter plan=ADDRESS kind=AS_INTEGERS count=2 values=[4,5]
func=plan_set event=exit plan=ADDRESS
func=plan_set event=enter plan=ADDRESS kind=AS_REALS count=2 values=[0.5,1]
func=plan_set event=exit plan=ADDRESS
func=plan_set event=enter plan=ADDRESS kind=AS_OTHER count=2 values=ADDRESS
func=plan_set event=exit plan=ADDRESS
func=plan_run event=enter plan=ADDRESS nargs=2 args.0.arg=ARG_SOURCE args.0.value=10 args.1.arg=ARG_TARGET args.1.value=20
func=plan_run event=exit result=24
func=transpose event=enter a.ne=[6,8] a.name=w
func=transpose event=exit result.ne=[8,6] result.name=t
func=twice event=enter x.shape=2 x.dtype=f32 x.layout=unknown x.name=x n=2 mode=F
func=twice event=exit y.shape=2 y.dtype=f32 y.layout=unknown y.name=y y.min=2 y.max=4
func=solve_ event=enter trans=N name=ADDRESS m=64 n=1 k=[] l=0x8
func=solve_ event=exit info=-14
func=put event=enter key=ADDRESS n=3
func=put event=exit result=99
func=login event=enter password=ADDRESS
func=login event=exit result=104
END

# Two plans at one address have a row each, and a changed dimension is named.
same "$(paramlog stats --full good.log | grep ' plan_run ' | grep -o 'plan.dims=[^ ]*' | sort | xargs)" \
    'plan.dims=[1,1,1] plan.dims=[1,3,64,8]'
"${run[@]}" -o same.log ./user 64 >/dev/null
"${run[@]}" -o bad.log ./user 65 >/dev/null
paramlog diff -q good.log same.log
exits_with 1 paramlog diff good.log bad.log >report
contains "$(<report)" '[1,3,64,8] -> [1,3,65,8]'

# The function that gives a count need not be logged itself.
"$tool" run -H "$here/plans.h" -f plan_stride --follow 'plan_stride.strides:plan_query(plan,7,&)-2' \
    -o log ./user 1 >/dev/null
same "$(grep -o 'strides=.*' log | xargs)" 'strides=[2,3] strides=[2]'

# The source for editing gives the same lines.
"${run[@]}" --emit shim.c
$CC -shared -fPIC -O2 -Wall -Wextra -Werror -DPARAMLOG_ENABLED=1 -I"$top_srcdir/include" shim.c \
    -o shim.so "$top_builddir/libparamlog-shim.a" -L"$top_builddir/.libs" -lparamlog \
    -Wl,-rpath,"$top_builddir/.libs" -ldl
LD_PRELOAD=$PWD/shim.so ./user 64 >/dev/null 2>emitted.log
paramlog diff -q good.log emitted.log

# The user's own description comes first.
cat >mine.h <<'END'
#define PARAMLOG_STRUCT tensor, PARAMLOG_NAMED("label", name)
#include <paramlog/describe.h>
END
contains "$("$tool" run -H "$here/plans.h" --include mine.h -f transpose ./user 2>&1)" $' a.label=w\n'

# A scope's lines are further apart than it lasted, by the time that it took to write the entry. The
# outer call is shorter than its lines say by at least as much for each inner call.
awk '{ split(substr($1, 18), t, /[:Z]/); now = (t[1] * 60 + t[2]) * 1e9 }
    / event=enter / { start[$5] = now }
    / event=exit / { gap[$5] += (now - start[$5] + 3600e9) % 3600e9 - substr($NF, 13) }
    END { exit !(gap["func=inner"] > 0 && gap["func=outer"] >= 0.9 * gap["func=inner"]) }' good.log ||
    fail 'the outer call includes the cost of logging'
