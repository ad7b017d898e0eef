// Arguments of the language's and the standard library's types.
#include <array>
#include <atomic>
#include <chrono>
#include <complex>
#include <deque>
#include <filesystem>
#include <forward_list>
#include <functional>
#include <list>
#include <map>
#include <memory>
#include <optional>
#include <paramlog.h>
#include <queue>
#include <set>
#include <stack>
#include <string>
#include <string_view>
#include <support/support.h>
#include <tuple>
#include <unordered_map>
#include <valarray>
#include <variant>
#include <vector>

struct point {
    int x, y;
};
#define PARAMLOG_STRUCT point, x, y
#include <paramlog/describe.h>

START_TEST(strings_print_as_text)
{
    const std::string name = "two words", empty, with_nul("a\0b", 3);
    const std::string_view part = std::string_view(name).substr(0, 3), unset;
    const std::string *pointer = &name, *none = nullptr;
    const std::u16string wide = u"ab";
    PARAMLOG(name, empty, with_nul, part, unset, pointer, none, wide);
    assert_logged(R"(name="two words" empty="" with_nul="a\u0000b" part=two unset="" )"
                  R"(pointer="two words" none=null wide=ab)");
}
END_TEST

START_TEST(adapters_print_as_their_containers)
{
    std::stack<int> stack;
    std::queue<point, std::list<point>> queue;
    std::priority_queue<int> heap;
    for (int i : {1, 2}) {
        stack.push(i);
        heap.push(i);
    }
    queue.push({3, 4});
    const std::valarray<float> values = {1, 2}, none;
    const std::chrono::time_point<std::chrono::system_clock, std::chrono::seconds> when{
        std::chrono::seconds(9)};
    PARAMLOG(stack, queue, heap, values, none, when);
    assert_logged("stack=[1,2] queue.0.x=3 queue.0.y=4 heap=[2,1] values=[1,2] none=[] when.s=9");
}
END_TEST

START_TEST(a_message_may_be_a_string)
{
    const std::string text = "loaded";
    const int n = 3;
    PARAMLOG_MSG(PARAMLOG_WARN, text + " model", n);
    assert_logged(R"(msg="loaded model" n=3)");
}
END_TEST

START_TEST(vectors_and_arrays_print_as_lists)
{
    const std::vector<float> scales = {0.5F, 2}, empty;
    const std::array<int, 3> dims = {1, 2, 3};
    const std::array<int, 0> none = {};
    const std::array<std::array<short, 2>, 2> square = {{{1, 2}, {3, 4}}};
    const std::vector<std::array<int, 2>> pads = {{5, 6}, {7, 8}};
    const std::array<char, 8> tag = {"abc"};
    PARAMLOG(scales, empty, dims, none, square, pads, tag);
    assert_logged("scales=[0.5,2] empty=[] dims=[1,2,3] none=[] square=[[1,2],[3,4]] "
                  "pads=[[5,6],[7,8]] tag=abc");
}
END_TEST

START_TEST(a_vector_of_bool_prints_as_a_list_and_is_cut_as_one)
{
    std::vector<bool> mask = {true, false, true}, empty;
    PARAMLOG(mask, empty, mask[1]);
    assert_logged("mask=[true,false,true] empty=[] mask[1]=false");

    mask.assign(1000, false);
    mask[63] = true;
    std::string expected = "mask=[";
    for (int i = 0; i < 63; i++) {
        expected += "false,";
    }
    expected += "true,...+936]";
    PARAMLOG(mask);
    assert_logged(expected.c_str());
}
END_TEST

START_TEST(an_optional_prints_its_value_or_null)
{
    const std::optional<int> zero = 0, none;
    const std::optional<point> at = point{1, 2};
    const std::optional<const char *> text = "null";
    PARAMLOG(zero, none, at, text);
    assert_logged(R"(zero=0 none=null at.x=1 at.y=2 text="null")");
}
END_TEST

START_TEST(standard_types_nest)
{
    const std::vector<std::string> names = {"a", "b c"};
    const std::vector<std::vector<int>> ragged = {{1}, {}, {2, 3}};
    const std::vector<std::optional<point>> holes = {std::nullopt, point{1, 2}};
    const std::optional<std::vector<std::string>> maybe = names;
    const std::optional<std::array<int, 2>> pair = std::array<int, 2>{4, 5};
    const std::array<std::vector<bool>, 1> bits = {{{true}}};
    PARAMLOG(names, ragged, holes, maybe, pair, bits);
    assert_logged(R"(names.0=a names.1="b c" ragged=[[1],[],[2,3]] )"
                  R"(holes.0=null holes.1.x=1 holes.1.y=2 maybe.0=a maybe.1="b c" pair=[4,5] )"
                  "bits=[[true]]");
}
END_TEST

START_TEST(pairs_and_tuples_print_as_structs)
{
    int shared = 7;
    const std::vector<std::pair<int, std::string>> pads = {{1, "a"}};
    const std::tuple<int, float, point, int &> all = {1, 0.5F, {2, 3}, shared};
    const std::pair<int &, const point *> mixed = {shared, nullptr};
    PARAMLOG(pads, all, mixed);
    assert_logged("pads.0.first=1 pads.0.second=a all.0=1 all.1=0.5 all.2.x=2 all.2.y=3 all.3=7 "
                  "mixed.first=7 mixed.second=null");
}
END_TEST

START_TEST(containers_of_nodes_print_as_lists)
{
    const std::set<int> axes = {3, 1}, none;
    const std::deque<point> path = {{1, 2}};
    const std::list<std::string> names = {"a", "b"};
    const std::forward_list<double> chain = {0.5, 2};
    const std::initializer_list<int> given = {4, 5};
    const std::map<std::string, std::vector<int>> attributes = {{"pads", {1, 2}}};
    const std::unordered_map<int, bool> flags = {{7, true}};
    PARAMLOG(axes, none, path, names, chain, given, attributes, flags);
    assert_logged("axes=[1,3] none=[] path.0.x=1 path.0.y=2 names.0=a names.1=b chain=[0.5,2] "
                  "given=[4,5] attributes.0.key=pads attributes.0.value=[1,2] flags.0.key=7 "
                  "flags.0.value=true");

    const std::list<char> letters(100, 'a');
    const std::list<point> many(100, point{1, 2});
    PARAMLOG(letters, many);
    const std::string line = new_fields();
    ck_assert_uint_eq(line.find("letters=\"" + std::string(64, 'a') + "...\" many.0.x=1 "), 0);
    ck_assert(line.find(" many.63.y=2 many.64=...+36") != std::string::npos);
}
END_TEST

struct unbuildable {
    explicit unbuildable(int)
    {
        throw 1; // NOLINT(cert-err09-cpp,cert-err61-cpp)
    }
    unbuildable(const unbuildable &) {} // NOLINT: a trivial one would keep a variant's value
};

START_TEST(a_variant_prints_what_it_holds)
{
    using value = std::variant<std::monostate, int, point, std::string>;
    for (const value &v : {value(), value(3), value(point{1, 2}), value("a"), value(4)}) {
        PARAMLOG(v);
    }
    const std::string lines = new_lines();
    for (const char *end : {" v=null\n", " v=3\n", " v.x=1 v.y=2\n", " v=a\n", " v=4\n"}) {
        ck_assert_msg(lines.find(end) != std::string::npos, "no%s", end);
    }
    std::variant<int, unbuildable> broken;
    try {
        broken.emplace<1>(0);
    } catch (int) {
        PARAMLOG(broken);
    }
    assert_logged("broken=null");
}
END_TEST

START_TEST(durations_name_their_unit_and_paths_are_text)
{
    const std::chrono::milliseconds timeout(3);
    const std::chrono::duration<float> elapsed(0.1F);
    const std::chrono::duration<int, std::ratio<1, 4>> frames(3);
    const std::filesystem::path model = "a b/net.onnx";
    PARAMLOG(timeout, elapsed, frames, model);
    assert_logged(R"(timeout.ms=3 elapsed.s=0.1 frames.s=0.75 model="a b/net.onnx")");
}
END_TEST

START_TEST(wide_strings_print_as_text)
{
    const std::wstring wide = L"caf\u00e9";
    const std::u16string_view pair = u"\U0001F600";
    const char32_t *pointer = U"\u20ac", *none = nullptr;
    const char16_t full[] = {'a', 0xd800}, letter = 'a';
    PARAMLOG(wide, pair, pointer, none, full, letter, PARAMLOG_ARRAY(pointer, 0));
    assert_logged(
        "wide=caf\u00e9 pair=\U0001F600 pointer=\u20ac none=null full=\"a\\ufffd\" letter=97 "
        "pointer_2=\"\"");
}
END_TEST

START_TEST(json_keeps_the_structure)
{
    const std::map<int, std::variant<int, std::pair<bool, point>>> m = {
        {1, 2}, {3, std::pair(true, point{4, 5})}};
    const std::tuple<std::set<int>, std::chrono::seconds> t = {{6}, std::chrono::seconds(7)};
    ck_assert_int_eq(paramlog_set("format", "json"), 0);
    PARAMLOG(m, t);
    const std::string line = new_lines();
    ck_assert_str_eq(line.c_str() + line.find("\"args\""),
                     R"("args":{"m":[{"key":1,"value":2},{"key":3,"value":{"first":true,)"
                     R"("second":{"x":4,"y":5}}}],"t":{"0":[6],"1":{"s":7}}}})"
                     "\n");
}
END_TEST

static std::string address_of(const void *pointer)
{
    char text[32];
    snprintf(text, sizeof text, ADDRESS_FORMAT, reinterpret_cast<uintptr_t>(pointer));
    return text;
}

START_TEST(a_smart_pointer_prints_as_its_raw_pointer_but_never_as_text)
{
    const auto owned = std::make_unique<point>(point{1, 2});
    const std::shared_ptr<const point> shared = std::make_shared<point>(point{3, 4}), none;
    const auto letter = std::make_unique<char>('x');
    const auto block = std::make_unique<point[]>(0);
    PARAMLOG(owned, shared, none, letter, block);
    const std::string expected =
        "owned.x=1 owned.y=2 shared.x=3 shared.y=4 none=null letter=" + address_of(letter.get()) +
        " block=" + address_of(block.get());
    assert_logged(expected.c_str());
}
END_TEST

START_TEST(atomics_complex_numbers_and_reference_wrappers_print_their_values)
{
    const std::atomic<int> count{7};
    const std::complex<float> z(1, 2);
    const point at = {1, 2};
    const auto wrapper = std::cref(at);
    PARAMLOG(count, z, wrapper, nullptr);
    assert_logged("count=7 z=1+2i wrapper.x=1 wrapper.y=2 nullptr=null");
}
END_TEST

namespace device
{
template <class T> struct vector {
    T *data() const
    {
        ck_abort_msg("read");
    }
    size_t size() const
    {
        return 1;
    }
    char bytes[24];
};
} // namespace device

START_TEST(a_class_that_only_looks_like_a_container_is_not_read)
{
    const device::vector<int> remote = {};
    PARAMLOG(remote);
    assert_logged(R"(remote="<24 bytes>")");
}
END_TEST

START_TEST(an_array_of_variable_length_is_not_taken_for_a_string)
{
    volatile size_t n = 2;
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wvla"
    __extension__ char letters[n];
#pragma GCC diagnostic pop
    letters[0] = 'a';
    letters[1] = '\0';
    char *pointer = letters;
    PARAMLOG(letters, PARAMLOG_ARRAY(letters, 1), pointer);
    const std::string expected = "letters=" + address_of(letters) + " letters_2=a pointer=a";
    assert_logged(expected.c_str());
}
END_TEST

struct unknown;

START_TEST(a_reference_to_an_incomplete_type_prints_its_address)
{
    char storage = 0;
    const unknown &handle = reinterpret_cast<const unknown &>(storage);
    const std::vector<unknown> *list = nullptr;
    PARAMLOG(handle, list);
    const std::string expected = "handle=" + address_of(&storage) + " list=null";
    assert_logged(expected.c_str());
}
END_TEST

SUITE("standard", strings_print_as_text, adapters_print_as_their_containers,
      a_message_may_be_a_string, vectors_and_arrays_print_as_lists,
      a_vector_of_bool_prints_as_a_list_and_is_cut_as_one, an_optional_prints_its_value_or_null,
      standard_types_nest, pairs_and_tuples_print_as_structs, containers_of_nodes_print_as_lists,
      a_variant_prints_what_it_holds, durations_name_their_unit_and_paths_are_text,
      wide_strings_print_as_text, json_keeps_the_structure,
      a_smart_pointer_prints_as_its_raw_pointer_but_never_as_text,
      atomics_complex_numbers_and_reference_wrappers_print_their_values,
      a_class_that_only_looks_like_a_container_is_not_read,
      an_array_of_variable_length_is_not_taken_for_a_string,
      a_reference_to_an_incomplete_type_prints_its_address)
