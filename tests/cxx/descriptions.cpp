// The four forms of description, on types that C does not have.
#include <array>
#include <cstdio>
#include <optional>
#include <paramlog.h>
#include <string>
#include <support/support.h>
#include <vector>

namespace nn
{
enum class mode : signed char { fast = -1, exact = 5 };
enum class unlisted : unsigned long long { last = ~0ULL };

struct named {
    virtual ~named() = default;
    std::string name;
};
struct counted {
    int uses = 2;
};

// Neither copyable nor of standard layout.
struct layer : named, counted {
    explicit layer(const int &shared) : batch(shared) {}
    layer(const layer &) = delete;
    layer &operator=(const layer &) = delete;
    void operator&() const = delete;

    const int &batch;
    std::vector<mode> modes;
    std::optional<float> scale;
    std::array<int, 2> stride = {1, 2};
    bool fused : 1;
    int shift : 4;
    mode how : 4;
};

#define PARAMLOG_STRUCT layer, name, uses, batch, modes, scale, stride, fused, shift, how
#include <paramlog/describe.h>
} // namespace nn

START_TEST(a_class_prints_inherited_standard_reference_and_bit_fields)
{
    const int batch = 8;
    nn::layer l(batch);
    l.name = "conv";
    l.modes = {nn::mode::exact, nn::mode::fast};
    l.fused = true;
    l.shift = -3;
    l.how = nn::mode::exact;
    PARAMLOG(l);
    assert_logged("l.name=conv l.uses=2 l.batch=8 l.modes=[exact,fast] l.scale=null "
                  "l.stride=[1,2] l.fused=true l.shift=-3 l.how=exact");
    PARAMLOG(l.fused, l.shift, l.how);
    assert_logged("l.fused=true l.shift=-3 l.how=exact");
}
END_TEST

// After both the struct that uses it and a call that prints it.
#define PARAMLOG_ENUM nn::mode, nn::mode::fast, nn::mode::exact
#include <paramlog/describe.h>
#define PARAMLOG_ENUM nn::mode, PARAMLOG_NAMED("ignored", nn::mode::fast)
#include <paramlog/describe.h>

START_TEST(an_enum_class_prints_its_first_description_or_its_number)
{
    const nn::mode known = nn::mode::fast, other = static_cast<nn::mode>(-7);
    const nn::unlisted big = nn::unlisted::last;
    PARAMLOG(known, other, big);
    assert_logged("known=fast other=-7 big=18446744073709551615");
}
END_TEST

struct packet {
    int count;
    __extension__ short items[0];
};
#define PARAMLOG_STRUCT packet, PARAMLOG_ARRAY(items, count)
#include <paramlog/describe.h>

START_TEST(an_array_of_zero_length_takes_its_count_from_a_field)
{
    alignas(packet) const struct {
        int count;
        short items[2];
    } storage = {2, {5, 6}};
    const packet *p = reinterpret_cast<const packet *>(&storage);
    PARAMLOG(p);
    assert_logged("p.items=[5,6]");
}
END_TEST

namespace
{
struct tree {
    int id;
    std::vector<tree> children;
};
#define PARAMLOG_STRUCT tree, id, children
#include <paramlog/describe.h>
} // namespace

START_TEST(a_type_may_hold_a_vector_of_itself)
{
    tree root = {1, {}};
    root.children.resize(1);
    root.children[0].id = 2;
    PARAMLOG(root);
    assert_logged("root.id=1 root.children.0.id=2 root.children.0.children=[]");
}
END_TEST

// Logged as its size, its list, its name or its text; a negative value throws.
template <int Form> class boxed
{
  public:
    explicit boxed(int n) : list{n} {}
    const std::vector<int> &get() const
    {
        if (list[0] < 0) {
            throw 1; // NOLINT(cert-err09-cpp,cert-err61-cpp)
        }
        return list;
    }

  private:
    std::vector<int> list;
};

static int show(const boxed<0> *box)
{
    return box->get()[0];
}
static const std::vector<int> &show(const boxed<1> *box)
{
    return box->get();
}
static std::string show(const boxed<2> *box)
{
    return std::string(static_cast<size_t>(box->get()[0]), 'x');
}
static int show(char *buffer, size_t size, const boxed<3> *box)
{
    return snprintf(buffer, size, "#%d", box->get()[0]);
}

#define PARAMLOG_VIEW boxed<0>, int, show
#include <paramlog/describe.h>
#define PARAMLOG_VIEW boxed<1>, const std::vector<int> &, show
#include <paramlog/describe.h>
#define PARAMLOG_VIEW boxed<2>, std::string, show
#include <paramlog/describe.h>
#define PARAMLOG_PRINTER boxed<3>, show
#include <paramlog/describe.h>

static void log_boxes(int n)
{
    const boxed<0> value(n);
    const boxed<1> reference(n);
    const boxed<2> string(n);
    const boxed<3> printed(n);
    PARAMLOG(value, reference, string, printed, n);
}

START_TEST(views_return_values_references_and_strings)
{
    log_boxes(20);
    assert_logged("value=20 reference=[20] string=xxxxxxxxxxxxxxxxxxxx printed=#20 n=20");
}
END_TEST

START_TEST(an_exception_stays_inside_its_view_or_printer)
{
    log_boxes(-1);
    assert_logged("value=null reference=null string=<failed> printed=<failed> n=-1");
}
END_TEST

START_TEST(to_string_takes_the_same_types)
{
    const tree leaf = {3, {}};
    char text[64];
    ck_assert_int_eq(paramlog_to_string(nullptr, 0, leaf), 18);
    paramlog_to_string(text, sizeof text, leaf);
    ck_assert_str_eq(text, "{id=3 children=[]}");
    paramlog_to_string(text, sizeof text, boxed<0>(4));
    ck_assert_str_eq(text, "4");
}
END_TEST

SUITE("descriptions", a_class_prints_inherited_standard_reference_and_bit_fields,
      an_enum_class_prints_its_first_description_or_its_number, a_type_may_hold_a_vector_of_itself,
      an_array_of_zero_length_takes_its_count_from_a_field,
      views_return_values_references_and_strings, an_exception_stays_inside_its_view_or_printer,
      to_string_takes_the_same_types)
