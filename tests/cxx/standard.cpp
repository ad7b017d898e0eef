// Arguments of the language's and the standard library's types.
#include <array>
#include <atomic>
#include <complex>
#include <functional>
#include <memory>
#include <optional>
#include <paramlog.h>
#include <string>
#include <string_view>
#include <support/support.h>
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
                  R"(pointer="two words" none=null wide=[97,98])");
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

static std::string address_of(const void *pointer)
{
    char text[32];
    snprintf(text, sizeof text, "%p", pointer);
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

SUITE("standard", strings_print_as_text, a_message_may_be_a_string,
      vectors_and_arrays_print_as_lists, a_vector_of_bool_prints_as_a_list_and_is_cut_as_one,
      an_optional_prints_its_value_or_null, standard_types_nest,
      a_smart_pointer_prints_as_its_raw_pointer_but_never_as_text,
      atomics_complex_numbers_and_reference_wrappers_print_their_values,
      a_class_that_only_looks_like_a_container_is_not_read,
      an_array_of_variable_length_is_not_taken_for_a_string,
      a_reference_to_an_incomplete_type_prints_its_address)
