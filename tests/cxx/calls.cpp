// PARAMLOG_CALL and PARAMLOG_SCOPE.
#include <cstring>
#include <paramlog.h>
#include <string>
#include <support/support.h>
#include <utility>

// The new lines from event= on, joined by '|', without the fields that vary from run to run.
static const char *new_events()
{
    static std::string events;
    events = new_lines();
    for (size_t at = 0; at < events.size();) {
        events.erase(at, events.find("event=", at) + strlen("event=") - at);
        at = events.find('\n', at);
        events[at++] = '|';
    }
    for (const char *key : {" span_id=", " duration_ns="}) {
        for (size_t at = 0; (at = events.find(key)) != std::string::npos;) {
            events.erase(at, events.find_first_of(" |", at + 1) - at);
        }
    }
    for (size_t at = 0; (at = events.find(" span_depth=0")) != std::string::npos;) {
        events.erase(at, strlen(" span_depth=0"));
    }
    return events.c_str();
}
#define assert_events(expected) ck_assert_str_eq(new_events(), expected)

namespace lib
{
struct token {
    explicit token(int n) : id(n) {}
    token(token &&other) noexcept : id(std::exchange(other.id, 0)) {}
    int id;
};
static token pass(token t)
{
    return t;
}
} // namespace lib
#define PARAMLOG_STRUCT lib::token, id
#include <paramlog/describe.h>

static int twice(int n, int extra = 0)
{
    return 2 * n + extra;
}
static double twice(double x)
{
    return 2 * x;
}

START_TEST(overloads_and_default_arguments_resolve_as_without_the_macro)
{
    const int n = 2;
    const double x = 0.25;
    ck_assert_int_eq(PARAMLOG_CALL(twice, n), 4);
    assert_events("enter call=twice n=2|exit call=twice result=4|");
    ck_assert(PARAMLOG_CALL(twice, x) == 0.5);
    assert_events("enter call=twice x=0.25|exit call=twice result=0.5|");
}
END_TEST

static int &bump(int &n)
{
    return ++n;
}
static const std::string &same(const std::string &text)
{
    return text;
}

START_TEST(references_pass_in_and_out)
{
    int n = 1;
    ck_assert_ptr_eq(&PARAMLOG_CALL(bump, n), &n);
    assert_events("enter call=bump n=1|exit call=bump result=2|");
    const std::string kept = PARAMLOG_CALL(same, std::string(40, 'a'));
    ck_assert(kept == std::string(40, 'a'));
}
END_TEST

START_TEST(move_only_values_pass_in_and_out_of_a_function_found_by_its_argument)
{
    lib::token t(7);
    const lib::token out = PARAMLOG_CALL(pass, std::move(t));
    ck_assert_int_eq(out.id, 7);
    assert_events("enter call=pass std::move(t).id=7|exit call=pass result.id=7|");
}
END_TEST

struct pinned {
    pinned() : self(this) {}
    pinned(pinned &&) = delete;
    const pinned *self;
};
static pinned pin()
{
    return {};
}

START_TEST(a_result_that_cannot_move_is_returned_but_not_logged)
{
    const pinned p = PARAMLOG_CALL(pin);
    ck_assert_ptr_eq(p.self, &p);
    assert_events("enter call=pin|exit call=pin|");
}
END_TEST

static size_t measure(const char *text, size_t n, const int *list)
{
    return (text ? 100 : 0) + n + (list ? static_cast<size_t>(list[1]) : 0);
}

START_TEST(null_constants_and_wrappers_reach_the_function)
{
    const int list[] = {10, 20, 30};
    ck_assert_uint_eq(PARAMLOG_CALL(measure, NULL, 3, PARAMLOG_ARRAY(list, 2)), 23);
    assert_events("enter call=measure NULL=null 3=3 list=[10,20]|exit call=measure result=23|");
    ck_assert_uint_eq(PARAMLOG_CALL(measure, "a", 0, 0), 100);
}
END_TEST

class engine
{
  public:
    explicit engine(int n) : total(PARAMLOG_CALL(twice, n)) {}
    template <class... A> int run(A &&...arguments)
    {
        PARAMLOG_CALL(add, std::forward<A>(arguments)...);
        return total;
    }

  private:
    void add(int a, int b)
    {
        total += a + b;
    }
    int total;
};

START_TEST(member_functions_are_called_from_inside_and_outside)
{
    engine e(1);
    new_lines();
    const int a = 3, b = 4;
    ck_assert_int_eq(PARAMLOG_CALL(e.run, a, b), 9);
    assert_events("enter call=e.run a=3 b=4|enter call=add span_depth=1 "
                  "std::forward<A>(arguments)=3 std::forward<A>(arguments)_2=4|"
                  "exit call=add span_depth=1|exit call=e.run result=9|");
}
END_TEST

static int fail_with(int code)
{
    PARAMLOG_SCOPE(code);
    throw code; // NOLINT(cert-err09-cpp,cert-err61-cpp)
}

START_TEST(an_exception_closes_scopes_and_calls_and_passes_on)
{
    const int n = 5;
    int caught = 0;
    try {
        PARAMLOG_CALL(fail_with, n);
    } catch (int code) {
        caught = code;
    }
    ck_assert_int_eq(caught, 5);
    PARAMLOG_CALL(twice, n);
    assert_events("enter call=fail_with n=5|enter span_depth=1 code=5|exit span_depth=1|"
                  "exit call=fail_with|enter call=twice n=5|exit call=twice result=10|");
}
END_TEST

START_TEST(the_call_is_made_once_when_its_lines_are_not_wanted)
{
    int n = 0;
    ck_assert_int_eq(paramlog_set("level", "off"), 0);
    ck_assert_int_eq(PARAMLOG_CALL(twice, ++n), 2);
    ck_assert_int_eq(n, 1);
    assert_nothing_logged();
}
END_TEST

SUITE("calls", overloads_and_default_arguments_resolve_as_without_the_macro,
      references_pass_in_and_out,
      move_only_values_pass_in_and_out_of_a_function_found_by_its_argument,
      a_result_that_cannot_move_is_returned_but_not_logged,
      null_constants_and_wrappers_reach_the_function,
      member_functions_are_called_from_inside_and_outside,
      an_exception_closes_scopes_and_calls_and_passes_on,
      the_call_is_made_once_when_its_lines_are_not_wanted)
