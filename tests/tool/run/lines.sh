#!/usr/bin/env bash
# Each kind of parameter and result is logged, and the program behaves as it does alone.
# shellcheck source=tests/tool/run/common.sh
source "${top_srcdir:?}/tests/tool/run/common.sh"
need_plain_build
need jq addr2line

build_library shapes "$here/shapes.c"
build_program app -g "$here/app.c" -lshapes
run=("$tool" run -H "$here/shapes.h" --follow pool.name --follow pool.padding
    --follow 'pool_describe.filled as void' -o log --)

same "$("${run[@]}" ./app shapes 2>errors)" "$(./app shapes)"
same "$(<errors)" "\
paramlog run: 2 of 16 functions cannot be logged, variadic: pool_printf pool_scanf
paramlog run: 1 of 16 functions cannot be logged, inline: pool_inline"
calls log | sed 's/ caller=app:every_shape//; s/ span_depth=0//; s/ duration_ns=N//' >actual
diff -u - actual <<'END'
func=pool_area event=enter pool.kind=POOL_AVG pool.window.width=3 pool.window.height=2 pool.name="pool 1" pool.padding.width=1 pool.padding.height=0 pool.scratch=0x8 kind=POOL_AVG label=first
func=pool_area event=exit result=6
func=pool_area event=enter pool="<unreadable 0x10>" kind=POOL_MAX label="<unreadable 0x20>"
func=pool_area event=exit result=-1
func=pool_scale event=enter by_value.values=[1,2,3,4,5] factor=0.5 offset=10
func=pool_scale event=exit result.values=[1,2,3,4,12.5]
func=pool_name event=enter arg1=null arg2=1
func=pool_name event=exit result="a name"
func=pool_describe event=enter buffer=ADDRESS size=1 filled=ADDRESS
func=pool_describe event=exit result=ADDRESS
func=pool_many event=enter a=1 b=2 c=3 d=4 e=5 f=6 g=7 h=8 i=9 p=10 q=11 r=12 s=13 t=14 u=15 v=16 w=17 x=18
func=pool_many event=exit result=2109
func=pool_sum event=enter n=2 items=ADDRESS each=ADDRESS table=ADDRESS
func=pool_sum event=exit result=38
func=pool_format caller=libshapes.so:pool_printf event=enter format="0"
func=pool_format caller=libshapes.so:pool_printf event=exit result=50
func=pool_nothing event=enter
func=pool_nothing event=exit
func=pool_twice event=enter depth=4
func=pool_renamed caller=libshapes.so:pool_twice event=enter span_depth=1 n=4
func=pool_renamed caller=libshapes.so:pool_twice event=exit span_depth=1 result=5
func=pool_twice event=exit result=10
func=pool_tail event=enter n=6
func=pool_renamed caller=libshapes.so:pool_tail event=enter span_depth=1 n=6
func=pool_renamed caller=libshapes.so:pool_tail event=exit span_depth=1 result=7
func=pool_tail event=exit result=7
END
cp log first.log

# The caller leads to the line of the call.
place=$(sed -n '1s/.* caller=app:\([^ ]*\) .*/\1/p' log)
address=$(($(nm app | sed -n 's/^\(.*\) t every_shape$/0x\1/p') + ${place#*+}))
contains "$(addr2line -e app "$(printf %x $address)")" "app.c:$(grep -n '"first"' "$here/app.c" | cut -d: -f1)"
strip -o stripped app
"${run[@]}" ./stripped shapes >/dev/null 2>errors
contains "$(head -n 1 log)" " caller=stripped:$(printf %#x $address) "

# Settings apply. A filter on the file selects by who calls.
PARAMLOG_FORMAT=json PARAMLOG_LEVEL=off PARAMLOG_FILTER='file:libshapes.so*=info' "${run[@]}" ./app shapes &>/dev/null
same "$(jq -r 'select(.event == "enter") | .func' log | xargs)" 'pool_format pool_renamed pool_renamed'
PARAMLOG_MODE=async "${run[@]}" ./app shapes &>/dev/null
paramlog diff -q first.log log
PARAMLOG_MODE=recorder "${run[@]}" ./app shapes &>/dev/null
paramlog recover log 2>/dev/null | paramlog diff -q first.log -
PARAMLOG_MODE=recorder "${run[@]}" ./app shapes &>/dev/null
paramlog recover log.1 2>/dev/null | paramlog diff -q first.log -
rm log
ulimit -c 0
PARAMLOG_POINTERS=trust exits_with $((128 + 11)) "${run[@]}" ./app shapes &>/dev/null

# errno, dlerror, dlsym, standard input, the process id, the status and signals are the program's.
same "$("${run[@]}" ./app state 2>/dev/null)" "$(./app state)"
same "$("${run[@]}" cat <<<input 2>/dev/null)" input
"${run[@]}" sh -c 'echo $$' >pid 2>/dev/null &
wait
same "$(<pid)" $!
exits_with 42 "${run[@]}" ./app exit 42 2>/dev/null
contains "$(<log)" ' result=43 '
exits_with $((128 + 15)) "${run[@]}" ./app raise 15 2>/dev/null
contains "$(<log)" ' result=16 '
# The first 32 signals: the C library keeps the next for itself.
signals=(sed -En 's/^Sig(Blk|Ign):.{9}//p' /proc/self/status)
same "$(trap '' HUP ABRT && "${run[@]}" "${signals[@]}" 2>/dev/null)" "$(trap '' HUP ABRT && "${signals[@]}")"
same "$("${run[@]}" ls /proc/self/fd 2>/dev/null)" "$(ls /proc/self/fd)"

# A call that is left by longjmp does not stay open, and an exception passes through a wrapper.
"${run[@]}" ./app jumps 2>/dev/null
same "$(grep -c ' func=pool_sum .* event=enter .* span_depth=0 ' log)" 100
cat >throws.cpp <<'END'
extern "C" int pool_sum(unsigned long n, const int *items, int (*each)(int), const int *table);
int main()
{
    try {
        const int item = 5;
        return pool_sum(1, &item, [](int n) -> int { throw n; }, &item);
    } catch (int n) {
        return n;
    }
}
END
if ${CXX:-c++} throws.cpp -o throws -L. -lshapes -Wl,-rpath,"$PWD"; then
    exits_with 5 "${run[@]}" ./throws 2>/dev/null
    contains "$(<log)" ' func=pool_sum '
else
    skip_part 'an exception' 'a C++ compiler'
fi

# Children log to the same file, wherever they go.
"${run[@]}" sh -c './app children; true' 2>errors
same "$(grep -o ' n=.*' log | xargs)" 'n=1 n=2 n=3 n=4'
same "$(grep -o ' pid=[0-9]*' log | sort -u | wc -l)" 2
[[ $(<errors) != *'no call'* ]] || fail "a child's calls did not count"

PARAMLOG_MODE=async "${run[@]}" ./app threads 0 2>/dev/null
same "$(grep -c ' func=pool_renamed caller=app:call_often' log)" 40000
# A handler that interrupts a call gets its own real function.
PARAMLOG_MODE=recorder "${run[@]}" ./app threads 100 2>/dev/null

# Sanitizers look up their functions with dlsym before anything else has started.
for sanitizer in address thread; do
    if build_program sanitized -fsanitize=$sanitizer "$here/app.c" -lshapes && ./sanitized idle; then
        exits_with 7 "${run[@]}" ./sanitized exit 7 2>/dev/null
        contains "$(<log)" ' result=8 '
    else
        skip_part "a program with -fsanitize=$sanitizer" 'that sanitizer'
    fi
done

# The logger's own calls are not logged.
"$tool" run -H unistd.h -H fcntl.h -H sys/mman.h -f write -f open -f close -f mmap -f sync -o libc.log -- sync
same "$(grep -o ' func=.* event=enter' libc.log | sed 's/ caller=sync:.*//')" ' func=sync'
