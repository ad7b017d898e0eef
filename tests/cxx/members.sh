#!/usr/bin/env bash
# A member function's lines have class=, no other lines do, and filters and the tool go by it.
# shellcheck source=tests/cxx/common.sh
source "${top_srcdir:?}/tests/cxx/common.sh"
need g++ clang++
need_plain_library
unset "${!PARAMLOG_@}"

cat >members.cpp <<'END'
#include <paramlog.h>
#define HERE PARAMLOG()
template <class> struct box {};
namespace nn {
extern "C" void in_c() { HERE; }
void outside();
struct Conv {
    Conv(box<Conv(int)>) { HERE; }
    ~Conv() { HERE; }
    void configure(int n) { PARAMLOG(n); }
    void named() { PARAMLOG(PARAMLOG_NAMED("class", 1)); }
    static auto validate() -> decltype(1 > 2) { HERE; return true; }
    void (*pick(int) const &)(int) { HERE; return nullptr; }
    operator int() const { HERE; return 0; }
    bool operator<(int) { HERE; return false; }
    void operator()() { HERE; [] { HERE; }(); }
    friend void befriended(Conv &) { HERE; }
};
template <class T, bool B> struct nn {
    struct inner { template <class U> void run(U) { HERE; } };
    void run() { HERE; [](auto) { HERE; }(1); }
};
namespace {
void hidden() { HERE; struct local { void run() { HERE; } }; local().run(); }
struct Pool { void configure(int n); };
}
}
void nn::Pool::configure(int n) { PARAMLOG(n); }
void nn::outside() { PARAMLOG(PARAMLOG_NAMED("class", 2)); }
extern "C" void global_in_c() { HERE; }
int main(int count, char **)
{
    nn::Conv conv({});
    count > 1 ? nn::Pool().configure(3) : conv.configure(3);
    conv.named(), conv.validate(), conv.pick(1), void(int(conv)), void(conv < 1), conv();
    befriended(conv), nn::in_c(), global_in_c(), nn::outside(), nn::hidden();
    nn::nn<box<int>, (2 > 1)>().run();
    nn::nn<int, false>::inner().run(box<void(int)>());
}
END

heads() {
    PARAMLOG_OUTPUT=stdout ./members "$@" | steady | sed -E 's/^ level=info //; s/ caller=[^ ]*//'
}

for compiler in g++ clang++; do
    build "$compiler" -std=c++14 members.cpp -o members
    same "$(heads)" 'func=Conv class=nn::Conv
func=configure class=nn::Conv n=3
func=named class=nn::Conv arg.class=1
func=validate class=nn::Conv
func=pick class=nn::Conv
func="operator int" class=nn::Conv
func=operator< class=nn::Conv
func=operator() class=nn::Conv
func=operator()
func=befriended
func=in_c
func=global_in_c
func=outside class=2
func=hidden
func=run class=local
func=run class=nn::nn
func=operator()
func=run class=nn::nn::inner
func=~Conv class=nn::Conv'
done

chosen() {
    PARAMLOG_LEVEL=off PARAMLOG_FILTER=$1 heads pool
}
same "$(chosen class:Pool=info)" 'func=configure class=nn::Pool n=3'
same "$(chosen 'class:nn::*=info,class:Conv=off,class:nn=off,class:ool=off,func:inner::run=off')" \
    'func=configure class=nn::Pool n=3'
same "$(chosen 'func:Conv::val*=info')" 'func=validate class=nn::Conv'
chosen 'class:*=info' | no_match -v class=
same "$(PARAMLOG_FIELDS=class=mine chosen class:Pool=info)" 'func=configure class=mine n=3'
PARAMLOG_FORMAT=pretty ./members 2>tree
contains "$(<tree)" ' info nn::Conv::configure members.cpp:'
contains "$(<tree)" $'\n  class = 2\n'

if [[ ${with_yajl-} != yes ]]; then
    skip_part "the tool" yajl
    exit
fi
tool=$top_builddir/paramlog
PARAMLOG_OUTPUT=conv.log ./members
PARAMLOG_OUTPUT=pool.log PARAMLOG_FORMAT=json ./members pool
PARAMLOG_OUTPUT=conv.rec PARAMLOG_MODE=recorder ./members
same "$("$tool" recover conv.rec 2>/dev/null | steady)" "$(steady <conv.log)"
same "$("$tool" stats --csv conv.log pool.log | grep configure | tr -d '"')" \
    $'nn::Conv::configure,1,0,,,,n=3,,0\nnn::Pool::configure,1,0,,,,n=3,,0'
contains "$("$tool" trace pool.log)" '"name":"nn::Conv::operator int"'
same "$("$tool" grep class=nn::Pool pool.log | grep -c '')" 1
! "$tool" diff conv.log pool.log >report || fail "diff saw no difference"
contains "$(<report)" nn::Pool::configure
"$tool" diff --ignore=class conv.log pool.log >report

PARAMLOG_FIELDS=class=mine PARAMLOG_OUTPUT=constant.log PARAMLOG_OUTPUT2=constant.json \
    PARAMLOG_OUTPUT2_FORMAT=json ./members
"$tool" diff constant.log constant.json >report
