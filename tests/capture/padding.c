/* Fields decide what a line says. Each object here starts as garbage, and then gets its fields. */
#include "support/support.h"

#include <paramlog.h>
#include <stdio.h>
#include <string.h>
#ifdef __cplusplus
#include <optional>
#endif

struct gap {
    char c;
    int i;
};
struct nested {
    struct gap gap;
    unsigned bits : 3;
};
struct tagged {
    char is_wide;
    union {
        char narrow;
        int64_t wide;
    } as;
};
struct options {
    int n;
    struct gap gap, gaps[2][2];
    struct nested nested;
    struct tagged tagged;
    long double real;
    char name[8];
};

#define PARAMLOG_STRUCT struct gap, c, i
#include <paramlog/describe.h>
#define PARAMLOG_STRUCT                                                                            \
    struct options, n, PARAMLOG_OPTIONAL(gap), PARAMLOG_OPTIONAL(gaps), PARAMLOG_OPTIONAL(nested), \
        PARAMLOG_OPTIONAL(tagged), PARAMLOG_OPTIONAL(real), PARAMLOG_OPTIONAL(name)
#include <paramlog/describe.h>
#define PARAMLOG_STRUCT struct nested, gap, bits
#include <paramlog/describe.h>
#define PARAMLOG_STRUCT                                                                            \
    struct tagged, PARAMLOG_WHEN(is_wide, 0, as.narrow), PARAMLOG_WHEN(is_wide, 1, as.wide)
#include <paramlog/describe.h>

/* Packers can take this one, as it is described after all that it holds. */
struct simple {
    int n;
    struct gap gap;
};
#define PARAMLOG_STRUCT struct simple, n, PARAMLOG_OPTIONAL(gap)
#include <paramlog/describe.h>

static void clear_gap(struct gap *gap)
{
    gap->c = 0;
    gap->i = 0;
}

static void clear(struct options *o, int garbage)
{
    memset(o, garbage, sizeof *o);
    o->n = 1;
    clear_gap(&o->gap);
    for (int i = 0; i < 4; i++) {
        clear_gap(&o->gaps[i / 2][i % 2]);
    }
    clear_gap(&o->nested.gap);
    o->nested.bits = 0;
    o->tagged.is_wide = o->tagged.as.narrow = o->name[0] = 0;
    memset(&o->real, 0, __LDBL_MANT_DIG__ == 64 ? 10 : sizeof o->real);
}

START_TEST(an_optional_field_that_is_zero_is_left_out_whatever_its_padding)
{
    static const char *const modes[] = {"sync", "async"};
    struct options o;
    struct simple s;
    for (int i = 0; i < 8; i++) {
        if (i % 4 == 0) {
            paramlog_set("mode", modes[i / 4]);
        }
        clear(&o, 0x55 * (i % 4));
        PARAMLOG(&o);
        assert_logged("o.n=1");
        memset(&s, 0x55 * (i % 4), sizeof s);
        s.n = 2;
        clear_gap(&s.gap);
        PARAMLOG(&s);
        assert_logged("s.n=2");
    }
}
END_TEST

#define ASSERT_SHOWN(assignment, expected)                                                         \
    do {                                                                                           \
        clear(&o, 0xff);                                                                           \
        o.assignment;                                                                              \
        PARAMLOG(&o);                                                                              \
        ck_assert_ptr_nonnull(strstr(new_fields(), expected));                                     \
    } while (0)

START_TEST(any_one_field_brings_it_back)
{
    struct options o;
    ASSERT_SHOWN(gap.c = 1, "o.n=1 o.gap.c=1 o.gap.i=0");
    ASSERT_SHOWN(gap.i = 1 << 24, "o.n=1 o.gap.c=0 o.gap.i=16777216");
    ASSERT_SHOWN(gaps[1][1].i = 7, "o.gaps.1.1.i=7");
    ASSERT_SHOWN(nested.gap.i = 3, "o.n=1 o.nested.gap.c=0 o.nested.gap.i=3 o.nested.bits=0");
    ASSERT_SHOWN(nested.bits = 4, "o.nested.bits=4");
    ASSERT_SHOWN(tagged.as.narrow = 2, "o.n=1 o.tagged.as.narrow=2");
    ASSERT_SHOWN(tagged.is_wide = 1, "o.n=1 o.tagged.as.wide=-256");
    ASSERT_SHOWN(real = -0.0L, "o.n=1 o.real=-0");
    ASSERT_SHOWN(name[0] = 'a', "o.n=1 o.name=");
}
END_TEST

START_TEST(other_padding_is_no_new_value)
{
    struct options o;
    for (int i = 0; i < 4; i++) {
        clear(&o, 0x55 * i);
        PARAMLOG_IF_NEW(PARAMLOG_INFO, &o, o.gaps, PARAMLOG_NAMED("n", &o.nested),
                        PARAMLOG_NAMED("r", o.real), o.name);
        if (i == 0) {
            ck_assert_ptr_nonnull(strstr(new_fields(), "n.bits=0 r=0"));
        }
        assert_nothing_logged();
    }
}
END_TEST

struct unknown {
    int words[2];
};
struct printed {
    int words[2];
};
struct black_boxes {
    struct unknown unknown;
    struct printed printed;
};
struct outer {
    int n;
    struct black_boxes boxes;
};
static int print(char *buffer, size_t size, const struct printed *p)
{
    return snprintf(buffer, size, "p%d", p->words[1]);
}
#define PARAMLOG_PRINTER struct printed, print
#include <paramlog/describe.h>
#define PARAMLOG_STRUCT struct black_boxes, unknown, printed
#include <paramlog/describe.h>
#define PARAMLOG_STRUCT struct outer, n, PARAMLOG_OPTIONAL(boxes)
#include <paramlog/describe.h>

START_TEST(all_the_bytes_count_of_a_type_whose_fields_are_not_known)
{
    struct outer o = {1, {{{0, 0}}, {{0, 0}}}};
    PARAMLOG(o);
    assert_logged("o.n=1");
    o.boxes.printed.words[1] = 2;
    PARAMLOG(o);
    assert_logged("o.n=1 o.boxes.unknown=\"<8 bytes>\" o.boxes.printed=p2");
    o.boxes.printed.words[1] = 0;
    o.boxes.unknown.words[1] = 3;
    PARAMLOG(o);
    assert_logged("o.n=1 o.boxes.unknown=\"<8 bytes>\" o.boxes.printed=p0");
}
END_TEST

#ifdef __cplusplus
struct holder {
    struct gap kept;
    std::optional<int> limit;
    const struct gap &gap() const
    {
        return kept;
    }
};
#define PARAMLOG_STRUCT holder, PARAMLOG_OPTIONAL(gap()), PARAMLOG_OPTIONAL(limit), kept.c
#include <paramlog/describe.h>

START_TEST(a_getter_and_a_std_optional_are_tested_by_value)
{
    holder h;
    memset(static_cast<void *>(&h.kept), 0xff, sizeof h.kept);
    clear_gap(&h.kept);
    h.limit = 5;
    PARAMLOG(h);
    assert_logged("h.limit=5 h.kept.c=0");
    h.limit.reset();
    PARAMLOG(h);
    assert_logged("h.kept.c=0");
    h.kept.i = 2;
    PARAMLOG(h);
    assert_logged("h.gap.c=0 h.gap.i=2 h.kept.c=0");
}
END_TEST
#define ONLY_IN_CXX , a_getter_and_a_std_optional_are_tested_by_value
#else
#define ONLY_IN_CXX
#endif

SUITE("padding", an_optional_field_that_is_zero_is_left_out_whatever_its_padding,
      any_one_field_brings_it_back, all_the_bytes_count_of_a_type_whose_fields_are_not_known,
      other_padding_is_no_new_value ONLY_IN_CXX)
