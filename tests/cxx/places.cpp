// Where the macros may stand, and which expressions they take.
#include <cstring>
#include <paramlog.h>
#include <string>
#include <support/support.h>

#define assert_has(text, part) ck_assert_ptr_nonnull(strstr(text, part))

template <class T> struct kernel {
    static const int lanes = 4; // never defined
    T value;

    explicit kernel(T initial) : value((PARAMLOG(initial), initial))
    {
        PARAMLOG(this->value, lanes);
    }
    template <class U> void run(U &&input) const
    {
        PARAMLOG_AT(PARAMLOG_WARN, input, value);
    }
    void visit(paramlog_level level) const
    {
        [level](auto x) { PARAMLOG_AT(level, x); }(value);
    }
};

START_TEST(templates_constructors_and_member_functions_log)
{
    const kernel<double> k(0.5);
    const char *lines = new_lines();
    assert_has(lines, " initial=0.5\n");
    assert_has(lines, " func=kernel ");
    assert_has(lines, " this.value=0.5 lanes=4\n");
    k.run(1);
    assert_logged("input=1 value=0.5");
    k.run("text");
    assert_logged("input=text value=0.5");
    k.visit(PARAMLOG_ERROR);
    assert_has(new_lines(), " func=operator() ");
    k.run(1);
    assert_has(new_lines(), " func=run ");
}
END_TEST

START_TEST(lambdas_log_captures_constants_and_parameters_of_any_type)
{
    constexpr int limit = 9;
    int captured = 1;
    const auto generic = [captured](auto x) { PARAMLOG(x, captured, limit); };
    generic(2U);
    assert_logged("x=2 captured=1 limit=9");
    generic(true);
    assert_logged("x=true captured=1 limit=9");
    const auto scoped = [captured] { PARAMLOG_SCOPE(captured); };
    scoped();
    assert_has(new_lines(), " captured=1\n");
}
END_TEST

static constexpr int square(int n)
{
    PARAMLOG(n);
    return n * n;
}

START_TEST(a_constexpr_function_logs_when_called_at_run_time)
{
    static_assert(square(3) == 9);
    volatile int n = 4;
    ck_assert_int_eq(square(n), 16);
    assert_logged("n=4");
}
END_TEST

template <int A, int B> static int scaled(int x)
{
    return A * x + B;
}

START_TEST(a_comma_in_template_arguments_or_braces_splits_nothing)
{
    int x = 2, y = 3;
    PARAMLOG(x, scaled<10, 1>(x), y);
    assert_logged("x=2 scaled<10,1>(x)=21 y=3");
    PARAMLOG(scaled<1, 1>(y), PARAMLOG_NAMED("z", y));
    assert_logged("scaled<1,1>(y)=4 z=3");
    PARAMLOG(x<y, y> x);
    assert_logged("x<y=true y>x=true");
    PARAMLOG(x<y, scaled<1, 1>(x), y> x);
    assert_logged("x<y=true scaled<1,1>(x)=3 y>x=true");
    PARAMLOG(sizeof R"(",)", sizeof u8R"a()",()a", x);
    assert_logged("sizeof_R'(',)'=3 sizeof_u8R'a()',()a'=5 x=2");
    PARAMLOG(std::string{'a', 'b'}, [x, y] { return x + y; }());
    assert_logged("std::string{'a','b'}=ab [x,y]{return_x+y;}()=5");
}
END_TEST

template <class... T> static void log_pack(int first, T... rest)
{
    PARAMLOG(first, rest..., sizeof...(T));
}

template <class... T> static void log_packs(T... rest)
{
    PARAMLOG(scaled<2, 0>(1), rest..., -rest..., PARAMLOG_NAMED("last", 9));
}

START_TEST(a_parameter_pack_lends_its_name_to_each_element)
{
    log_pack(1);
    assert_logged("first=1 sizeof...(T)=0");
    log_pack(1, "a", 2.5);
    assert_logged("first=1 rest=a rest_2=2.5 sizeof...(T)=2");
    log_packs(1, 2);
    assert_logged("scaled<2,0>(1)=2 rest...,-rest=1 rest...,-rest_2=2 rest...,-rest_3=-1 "
                  "rest...,-rest_4=-2 last=9");
}
END_TEST

START_TEST(temporaries_live_until_the_line_is_copied)
{
    const std::string word(40, 'a');
    PARAMLOG(PARAMLOG_NAMED("text", (word + "b").c_str()),
             PARAMLOG_NAMED("end", PARAMLOG_ARRAY((word + "cd").data() + 40, 2)));
    const std::string expected = "text=" + word + "b end=cd";
    assert_logged(expected.c_str());
}
END_TEST

START_TEST(arguments_are_evaluated_once_in_order_and_only_if_wanted)
{
    int n = 0;
    PARAMLOG(n, ++n, ++n);
    assert_logged("n=0 ++n=1 ++n_2=2");
    PARAMLOG_AT(PARAMLOG_DEBUG, ++n);
    ck_assert_int_eq(n, 2);
}
END_TEST

template <class T> static void log_sparingly(T value, paramlog_level level)
{
    PARAMLOG_ONCE(level, PARAMLOG_NAMED("once", value));
    PARAMLOG_EVERY(level, 2, PARAMLOG_NAMED("every", value));
}

START_TEST(each_instantiation_counts_for_itself)
{
    log_sparingly(1, PARAMLOG_INFO);
    assert_has(new_lines(), " once=1\n");
    log_sparingly(2, PARAMLOG_INFO);
    assert_nothing_logged();
    log_sparingly(3, PARAMLOG_INFO);
    assert_logged("every=3");
    log_sparingly(4.5, PARAMLOG_INFO);
    const char *lines = new_lines();
    assert_has(lines, " once=4.5\n");
}
END_TEST

SUITE("places", templates_constructors_and_member_functions_log,
      lambdas_log_captures_constants_and_parameters_of_any_type,
      a_constexpr_function_logs_when_called_at_run_time,
      a_comma_in_template_arguments_or_braces_splits_nothing,
      a_parameter_pack_lends_its_name_to_each_element, temporaries_live_until_the_line_is_copied,
      arguments_are_evaluated_once_in_order_and_only_if_wanted,
      each_instantiation_counts_for_itself)
