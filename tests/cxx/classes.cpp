// Classes as libraries write them: private fields, getters, interfaces, templates and printers of
// their own. This file is C++14.
#include <cstdio>
#include <memory>
#include <ostream>
#include <paramlog/values.h>
#include <string>
#include <support/support.h>
#include <vector>

namespace own
{
enum class element { f32, q8 };
enum plain { first, second };
enum silent { quiet };
struct step {
    int x, y;
};
struct longer_step : step {
};
struct by_member {
    const char *to_string() const
    {
        return "member";
    }
};
struct by_name {
    size_t length;
};
struct failing {
};
struct described {
    int n;
};

[[maybe_unused]] static std::ostream &operator<<(std::ostream &out, element e)
{
    return out << (e == element::f32 ? "F32" : "Q8");
}
[[maybe_unused]] static std::string to_string(plain)
{
    return "plain";
}
template <class C, class T>
static std::basic_ostream<C, T> &operator<<(std::basic_ostream<C, T> &out, const step &s)
{
    return out << s.x << ',' << s.y;
}
[[maybe_unused]] static std::ostream &operator<<(std::ostream &out, const by_name &text)
{
    return out << std::string(text.length, 'x');
}
[[maybe_unused]] static std::string to_string(const failing &)
{
    throw 1; // NOLINT(cert-err09-cpp,cert-err61-cpp)
}
inline std::string to_string(const described &)
{
    return "unused";
}
} // namespace own
#define PARAMLOG_STRUCT own::described, n
#include <paramlog/describe.h>

START_TEST(a_type_without_a_description_prints_in_its_own_way)
{
    const own::step step = {2, 1};
    const own::longer_step derived = {};
    const std::vector<own::element> types = {own::element::q8};
    const own::plain named = own::second;
    const own::silent number = own::quiet;
    const own::by_member member = {};
    const own::failing failing = {};
    const own::described described = {3};
    PARAMLOG(step, derived, types, named, number, member, failing, described);
    assert_logged("step=2,1 derived=0,0 types.0=Q8 named=plain number=0 member=member "
                  "failing=<failed> described.n=3");
}
END_TEST

START_TEST(streamed_text_is_cut_and_a_pointer_is_not_followed_to_it)
{
    const own::by_name text = {20000};
    const own::by_name *pointer = &text;
    PARAMLOG(text, pointer);
    char end[64];
    snprintf(end, sizeof end, "...\" pointer=" ADDRESS_FORMAT " truncated=true",
             reinterpret_cast<uintptr_t>(pointer));
    const std::string expected = "text=\"" + std::string(16384, 'x') + end;
    ck_assert(new_fields() == expected);
}
END_TEST

// The bodies of these catch-alls do not compile for the types beside them.
#define CATCH_ALL(space, parameter)                                                                \
    namespace space                                                                                \
    {                                                                                              \
    struct other {                                                                                 \
        char byte;                                                                                 \
    };                                                                                             \
    enum class code { one = 1 };                                                                   \
    struct known {                                                                                 \
    };                                                                                             \
    template <class T> auto to_string(parameter value)                                             \
    {                                                                                              \
        return value.text();                                                                       \
    }                                                                                              \
    template <class S, class T> S &operator<<(S &out, parameter value)                             \
    {                                                                                              \
        return out << value.text();                                                                \
    }                                                                                              \
    inline std::string to_string(const known &)                                                    \
    {                                                                                              \
        return "known";                                                                            \
    }                                                                                              \
    }
CATCH_ALL(by_reference, const T &)
CATCH_ALL(by_value, T)
CATCH_ALL(forwarding, T &&)

namespace converting
{
struct anything {
    template <class T> anything(const T &value) : n(value.size()) {}
    size_t n;
};
struct flag {
    operator bool() const
    {
        return true;
    }
};
struct left {
};
struct right {
};
struct both : left, right {
};
std::string to_string(const anything &);
std::ostream &operator<<(std::ostream &, const left &);
std::ostream &operator<<(std::ostream &, const right &);
} // namespace converting

START_TEST(catch_alls_conversions_and_ambiguous_overloads_are_not_used)
{
#define EXPECT_IN(space)                                                                           \
    PARAMLOG(PARAMLOG_NAMED("a", space::other()), PARAMLOG_NAMED("b", space::code::one),           \
             PARAMLOG_NAMED("c", space::known()));                                                 \
    assert_logged(R"(a="<1 byte>" b=1 c=known)")
    EXPECT_IN(by_reference);
    EXPECT_IN(by_value);
    EXPECT_IN(forwarding);
    const converting::flag flag = {};
    const converting::both both = {};
    PARAMLOG(flag, both);
    assert_logged(R"(flag="<1 byte>" both="<1 byte>")");
}
END_TEST

namespace ml
{
struct quantization {
    const std::vector<float> &scales() const
    {
        return list;
    }
    std::vector<float> list;
};
struct shared_part {
    int id = 9;
};

class layer : public virtual shared_part
{
  public:
    enum kind_type { dense, sparse };
    explicit layer(kind_type k) : stored_kind(k) {}
    kind_type kind() const
    {
        return stored_kind;
    }
    std::string name() const
    {
        return std::string(20, 'n');
    }
    quantization output() const
    {
        return {{0.5F, 2}};
    }
    const int *dims() const
    {
        return extents;
    }
    int rank() const
    {
        return 2;
    }
    int density() const
    {
        ck_assert(stored_kind == sparse);
        return 30;
    }
    own::described inner() const
    {
        return {4};
    }
    int broken() const
    {
        throw 1; // NOLINT(cert-err09-cpp,cert-err61-cpp)
    }
    int groups = 3;
    int extents[2] = {5, 6};

  private:
    kind_type stored_kind;
};
} // namespace ml

#define PARAMLOG_STRUCT                                                                            \
    ml::layer, id, groups, name(), output().scales(), PARAMLOG_SHAPE(dims(), rank()), extents[1],  \
        PARAMLOG_OPTIONAL(kind()), PARAMLOG_WHEN(kind(), ml::layer::sparse, density()),            \
        PARAMLOG_NAMED("", inner()), broken()
#include <paramlog/describe.h>

START_TEST(getters_are_fields_and_take_the_wrappers)
{
    for (const ml::layer::kind_type kind :
         {ml::layer::dense, ml::layer::sparse, ml::layer::dense}) {
        const ml::layer l(kind);
        PARAMLOG(l);
        const std::string expected =
            "l.id=9 l.groups=3 l.name=nnnnnnnnnnnnnnnnnnnn l.output.scales=[0.5,2] l.dims=5x6 "
            "l.extents[1]=6 " +
            std::string(kind == ml::layer::sparse ? "l.kind=1 l.density=30 " : "") +
            "l.n=4 l.broken=null";
        assert_logged(expected.c_str());
    }
}
END_TEST

namespace ml
{
struct buffer_interface {
    virtual ~buffer_interface() = default;
    virtual std::vector<float> values() const = 0;
};
struct gpu_interface : virtual buffer_interface {
};
struct buffer : shared_part, gpu_interface {
    std::vector<float> values() const override
    {
        return {1, 3};
    }
};
struct nearer : buffer {
};
struct nearest : nearer {
};
class hidden : own::described
{
};
struct two_bases : buffer, own::described {
};
} // namespace ml

static int results_alive;
struct owned_tensor : paramlog_tensor {
    std::vector<float> values;
    std::shared_ptr<void> counted{(results_alive++, nullptr), [](void *) { results_alive--; }};
};
static owned_tensor view_buffer(const ml::buffer_interface *buffer)
{
    owned_tensor t = {};
    t.values = buffer->values();
    t.info.rank = 1;
    t.info.shape[0] = static_cast<int64_t>(t.values.size());
    t.info.dtype = PARAMLOG_F32;
    t.data = t.values.data();
    return t;
}
#define PARAMLOG_VIEW ml::buffer_interface, owned_tensor, view_buffer
#include <paramlog/describe.h>
#define PARAMLOG_STRUCT ml::nearer, id
#include <paramlog/describe.h>

START_TEST(a_description_covers_derived_classes_and_pointers_to_them)
{
    const ml::buffer b;
    const ml::gpu_interface *p = &b, *none = nullptr;
    const std::shared_ptr<ml::nearest> s = std::make_shared<ml::nearest>();
    PARAMLOG(b, p, none, s);
    assert_logged("b.shape=2 b.dtype=f32 b.layout=unknown p.shape=2 p.dtype=f32 p.layout=unknown "
                  "none=null s.id=9");
    const ml::hidden h = {};
    const ml::two_bases *t = nullptr;
    PARAMLOG(h, t);
    assert_logged(R"(h="<4 bytes>" t=null)");
}
END_TEST

START_TEST(the_result_of_a_view_lives_while_it_is_read_and_no_longer)
{
    const std::unique_ptr<ml::buffer> b(new ml::buffer);
    PARAMLOG(b);
    new_lines();
    PARAMLOG_STATS(b);
    PARAMLOG_STATS(*b);
    const std::string lines = new_lines();
    ck_assert(lines.find(" b.mean=2 ") != std::string::npos);
    ck_assert(lines.find(" *b.mean=2 ") != std::string::npos);
    ck_assert_int_eq(results_alive, 0);
}
END_TEST

namespace ml
{
template <class T, int N> struct gates {
    const T *weights() const
    {
        return nullptr;
    }
    T clip = N;
};
struct float_gates : gates<float, 4> {
};
template <class... T> struct count {
};
template <class... T> static size_t count_of(const count<T...> *)
{
    return sizeof...(T);
}
} // namespace ml

#define PARAMLOG_STRUCT (ml::gates<long, 1>), PARAMLOG_NAMED("special", clip)
#include <paramlog/describe.h>
#define PARAMLOG_TEMPLATE class T, int N
#define PARAMLOG_STRUCT (ml::gates<T, N>), weights(), clip
#include <paramlog/describe.h>
#define PARAMLOG_TEMPLATE class... T
#define PARAMLOG_VIEW ml::count<T...>, size_t, ml::count_of
#include <paramlog/describe.h>

START_TEST(one_description_covers_every_instance_of_a_template)
{
    const ml::gates<int, 3> a;
    const ml::float_gates b;
    const ml::gates<long, 1> c;
    const ml::count<int, char> d = {};
    PARAMLOG(a, b, c, d);
    assert_logged("a.weights=null a.clip=3 b.weights=null b.clip=4 c.special=1 d=2");
}
END_TEST

SUITE("classes", a_type_without_a_description_prints_in_its_own_way,
      streamed_text_is_cut_and_a_pointer_is_not_followed_to_it,
      catch_alls_conversions_and_ambiguous_overloads_are_not_used,
      getters_are_fields_and_take_the_wrappers,
      a_description_covers_derived_classes_and_pointers_to_them,
      the_result_of_a_view_lives_while_it_is_read_and_no_longer,
      one_description_covers_every_instance_of_a_template)
