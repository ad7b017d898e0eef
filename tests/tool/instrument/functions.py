"""Every sort of function and parameter gets a call that compiles, tells the truth and costs nothing."""
import unittest

from project import Project, calls, instructions, logged, write
from support import has_cxx, skip_part

C = r"""#include <stdarg.h>
#include <string.h>
#define GETTER(name) static int name(int x) { return x; }
struct box { int w, h; };
GETTER(made)
static int text(const char *name, char *reply, const char *key, size_t key_len, const char *p)
{
    int first = *name;
    *reply = *p;
    return first + key[key_len - 1];
}
static int list(const char *format, va_list values) { return *format + va_arg(values, int); }
static int dots(int n, ...)
{
    va_list values;
    va_start(values, n);
    n = list("%d", values);
    va_end(values);
    return n;
}
static void boxes(struct box *used, struct box *set, struct box *wiped, const struct box *many,
                  const struct box row[], struct box *out)
{
    memset(wiped, 0, sizeof *wiped);
    if (set) { set->w = used->h + wiped->w; }
    used->w = many[1].w + row->w + !out;
}
static int (*pick(register int which))(int) { return which ? made : 0; }
static int chosen(int a
#ifdef WIDE
                  , int b
#endif
) { return a; }
int main(void)
{
    struct box b[2] = {{1, 2}, {3, 4}};
    char reply;
    boxes(b, b, b, b, b, b);
    return !(text("conv", &reply, "abc", 2, "p") && dots(1, 2) && pick(1) && chosen(1));
}
"""

CXX = r"""#include <memory>
#include <string>
namespace nn {
class Conv {
  public:
    Conv(std::string name, std::unique_ptr<int> state, int, int stride)
        : name_(std::move(name)), state_(std::move(state)), stride_{stride} {}
    Conv(const Conv &) = delete;
    ~Conv() = default;
    void configure(int pad, int &size) const;
    int operator()(int x) const try { return [x] { return x; }(); } catch (...) { return 0; }
    friend bool operator<(const Conv &, int limit) { return limit > 0; }
  private:
    std::string name_;
    std::shared_ptr<int> state_;
    int stride_;
};
void Conv::configure(int pad, int &size) const { size = pad + stride_; }
template <class T> struct Pool {
    explicit Pool(T fill) { (void)fill; }
    template <class... Rest> void configure(const T *data, const Rest &...rest) { (void)data; ((void)rest, ...); }
    template <class... Rest> void pass(Rest &&...rest) { ((void)rest, ...); }
};
template <class It> void put(It at, int value) { *at = static_cast<char>(value); }
template <class T> int (*maker(T seed))(int inner) { return seed ? nullptr : nullptr; }
namespace { constexpr int twice(int n) { return 2 * n; } }
static_assert(twice(2) == 4);
}
extern "C" int configure(int depth) { return nn::twice(depth); }
int main(int count, char **)
{
    const nn::Conv conv("c1", nullptr, 0, 2);
    int size;
    char byte;
    conv.configure(1, size);
    nn::Pool<char>('a').configure(&byte, 1, 2.5);
    nn::put(&byte, 7);
    return !(conv(3) && conv < 4 && configure(count) && !nn::maker(5));
}
"""


class Functions(Project):
    def test_a_pattern_may_have_sets(self):
        write("a.c", "".join(f"int {name}(int n) {{ return n; }}\n" for name in ("sdot", "ddot", "cdot", "zdot")))
        self.round_trip("-f '[cds]dot' -x '[!sd]*' a.c")
        self.assertEqual([call.split("(")[0] for call in calls("a.c")], ["PARAMLOG"] * 2)
        self.instrument("--check -f sdot -f ddot a.c")

    def test_c(self):
        flags = ["-Wdeclaration-after-statement"]
        write("a.c", C)
        plain = instructions("a.c", *flags)
        listed = self.round_trip("-f '*' -x main a.c -- " + flags[0]).stderr
        self.assertIn("a.c:5: made: left alone: a macro makes its body", listed)
        self.assertIn("chosen: left alone: #if chooses its parameters", listed)
        self.assertEqual(instructions("a.c", *flags), plain)
        self.assertEqual(calls("a.c")[3],
                         "PARAMLOG_ENTRY(used, set, wiped, many, PARAMLOG_ADDRESS(row), PARAMLOG_ADDRESS(out))")
        self.assertEqual(logged("a.c", *flags)[1:], [
            "text name=conv reply=ADDRESS key=ADDRESS key_len=2 p=ADDRESS",
            "dots n=1", "list format=%d", "pick which=1"])

        self.assertIn("1 updated", self.instrument("-f pick --scope a.c").stderr)
        self.assertIn("0 files changed", self.instrument("-f '*' -x main a.c").stderr)
        self.assertEqual(instructions("a.c", *flags), plain)
        self.assertEqual(logged("a.c", *flags)[-2:], ["pick event=enter which=1", "pick event=exit"])

    def test_an_object_that_was_moved_in_any_way_is_not_read(self):
        if not has_cxx():
            return skip_part("C++", "a C++ compiler")
        write("a.cpp", """#include <string>
#include <utility>
#define TAKE(x) std::move(x)
using text = std::string;
inline text &&steal(text &s) { return std::move(s); }
struct pair { text first; };
struct Plain {
    Plain(text a, text b, text c, text d, pair e, text kept, text copied)
        : all{TAKE(a), steal(b), std::exchange(c, ""), (text &&)d, std::move(e.first), copied},
          size(static_cast<int>(kept.size())) { all[0] = std::move(kept); }
    text all[6];
    int size;
};
template <class T> struct Held {
    Held(T a, T b, T copied) : x(TAKE(a)), y(std::move(b)), z(copied) {}
    T x, y, z;
};
int main() { Plain("a", "b", "c", "d", {"e"}, "k", "l"); Held<text>("a", "b", "l"); }
""")
        self.instrument("-f Plain::Plain -f Held::Held a.cpp -- -std=c++17")
        self.assertEqual(logged("a.cpp"), ["Plain kept=k copied=l", "Held b=b copied=l"])

    def test_cxx(self):
        if not has_cxx():
            return skip_part("C++", "a C++ compiler")
        write("a.cpp", CXX)
        plain = instructions("a.cpp")
        self.assertIn("2 added", self.instrument("-f '*::configure' a.cpp -- -std=c++17").stderr)
        listed = self.instrument("-f 'nn::*' -f configure a.cpp -- -std=c++17").stderr
        self.assertIn("nn::Conv::Conv: the call leaves out state: an initialiser has moved it", listed)
        self.assertIn("nn::put: the call leaves out at", listed)
        self.assertIn("nn::Pool::pass: the call leaves out rest", listed)
        self.assertEqual(instructions("a.cpp"), plain)
        self.assertEqual(logged("a.cpp"), [
            "Conv name=c1 stride=2", "configure pad=1 size=ADDRESS", "Pool fill=97",
            "configure data=ADDRESS rest=1 rest_2=2.5", "put value=7", "operator() x=3",
            "operator< limit=4", "configure depth=1", "twice n=1", "maker seed=5"])
        listed = self.instrument("-f twice -f 'Pool::Pool' --scope a.cpp -- -std=c++17").stderr
        self.assertIn("1 updated, 1 already there", listed)
        self.instrument("--check -f '*' -x main a.cpp -- -std=c++17")

    def test_what_cannot_hold_a_call_is_listed(self):
        write("body.inl", "int inner(int a) { return a; }\n")
        write("a.cpp", 'namespace n {\n#include "body.inl"\n}\nconsteval int early(int a) { return a; }\n'
              "#define SAME(x) x\nSAME(int wrapped(int a) { return a; })\n"
              '__attribute__((naked)) void bare(int a) { __asm__("ret"); }\n')
        write("compile_commands.json",
              '[{"directory": ".", "file": "a.cpp", "command": "c++ -std=c++20 -c a.cpp"}]')
        listed = self.instrument("-p . -f '*'").stderr
        for part in ("n::inner: left alone: its file is included inside", "early: left alone: it is consteval",
                     "wrapped: left alone: a macro", "bare: left alone: it is naked",
                     "4 not possible; 0 files changed"):
            self.assertIn(part, listed)

    def test_what_runs_for_an_ifunc_is_left_alone(self):
        write("a.c", """static int plain(int n) { return n; }
static int has_avx(void) { return 0; }
static int (*resolve(void))(int) { return has_avx() ? 0 : plain; }
int gemm(int n) __attribute__((ifunc("resolve")));
int main(void) { return gemm(0); }
""")
        listed = self.instrument("-f '*' -x main a.c").stderr
        for name in "resolve", "has_avx":
            self.assertIn(f"{name}: left alone: it runs for an ifunc", listed)
        self.assertEqual(calls("a.c"), ["PARAMLOG(n)"])

    def test_old_standards_still_build(self):
        write("a.cpp", "constexpr int sq(int a) { return a * a; }\nint run(int b) { return b; }\n")
        write("a.c", "int sq(int a) { return a * a; }\n")
        for arguments, reason in {"a.cpp -- -std=c++11": "it is constexpr", "a.c -- -ansi": "strict C89",
                                  "a.c -- -std=gnu89 -pedantic-errors": "strict C89"}.items():
            self.assertRegex(self.instrument("-f '*' " + arguments).stderr, "sq: left alone: .*" + reason)
        self.assertEqual((calls("a.c"), calls("a.cpp")), ([], ["PARAMLOG(b)"]))

    def test_rarer_forms(self):
        write("a.cpp", """namespace std { using va_list = __builtin_va_list; }
auto sum(auto x, const auto &y) { return x + y; }
int tail(int a) { [[clang::musttail]] return tail(a); }
template <int N> void fill(char (&text)[N], char *const &at, wchar_t *wide, std::va_list rest) {}
""")
        self.round_trip("-f '*' --scope a.cpp -- -std=c++20")
        self.assertEqual(calls("a.cpp"), [
            "PARAMLOG_SCOPE(x, y)", "PARAMLOG(a)",
            "PARAMLOG_SCOPE(PARAMLOG_ADDRESS(&text), PARAMLOG_ADDRESS(at), PARAMLOG_ADDRESS(wide))"])

    def test_a_call_holds_64_arguments(self):
        write("a.c", "void f(" + ", ".join(f"int a{i}" for i in range(65)) + ") {}\n")
        self.assertIn("leaves out a64", self.instrument("-f f a.c").stderr)
        self.assertTrue(calls("a.c")[0].endswith("a62, a63)"))


unittest.main()
