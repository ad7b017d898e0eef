/* How described types print. */
#include "support/described.h"
#include "support/support.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>

START_TEST(an_enum_prints_its_first_name_or_else_its_number)
{
    const enum pool shared = POOL_DEFAULT, renamed = POOL_L2, nameless = (enum pool)3;
    const status result = FAILED, *pointer = (const status *)0x10;
    const enum tiny small = TINY_HIGH;
    PARAMLOG(shared, renamed, nameless, result, pointer, small);
    assert_logged("shared=POOL_MAX renamed=l2 nameless=3 result=FAILED pointer=0x10 "
                  "small=TINY_HIGH");
}
END_TEST

START_TEST(a_plain_integer_is_never_taken_for_an_enum)
{
    const unsigned u = 1, *none = NULL;
    const int i = -1;
    const unsigned char c = 1;
    PARAMLOG(u, i, c, none, POOL_AVG);
    assert_logged("u=1 i=-1 c=1 none=null POOL_AVG=1");
}
END_TEST

START_TEST(a_struct_prints_alike_by_value_and_by_pointer)
{
    extent e = {1, 2}, *p = &e, *none = NULL;
    const extent c = {3, 4}, *const restrict q = &c;
#if __GNUC__ >= 11 || defined(__clang__)
    volatile extent v = {5, 6};
#else
    extent v = {5, 6}; /* GCC 10's comma operator keeps the qualifier, so it would print a size */
#endif
    PARAMLOG(e, p, none, &c, q, v, PARAMLOG_NAMED("r", ((extent){7, 8})));
    e.w = 0;
    assert_logged("e.w=1 e.h=2 p.w=1 p.h=2 none=null c.w=3 c.h=4 q.w=3 q.h=4 v.w=5 v.h=6 r.w=7 "
                  "r.h=8");
}
END_TEST

START_TEST(the_fields_named_print_in_the_order_named)
{
    const struct layer l = {.name = "pool 1",
                            .kind = POOL_AVG,
                            .window = {2, 3},
                            .stride = &(extent){4, 5},
                            .clamp = {0, 6},
                            .left = 7,
                            .right = -8};
    char text[128];
    PARAMLOG(l);
    assert_logged("l.kind=POOL_AVG l.name=\"pool 1\" l.window.w=2 l.window.h=3 l.stride.w=4 "
                  "l.stride.h=5 l.clamp.high=6 l.right=-8");
    paramlog_to_string(text, sizeof text, &l);
    ck_assert_str_eq(text, "{kind=POOL_AVG name=\"pool 1\" window={w=2 h=3} stride={w=4 h=5} "
                           "clamp.high=6 right=-8}");
}
END_TEST

START_TEST(bit_fields_and_packed_fields_are_found)
{
    const struct bits b = {true, -16, 0xfffff, 'a', 0.25, UINT64_MAX};
    const struct bits z = {false, 15, 0, 0, 0, 1};
    PARAMLOG(b, z);
    assert_logged("b.on=true b.delta=-16 b.mask=1048575 b.letter=97 b.scale=0.25 "
                  "b.id=18446744073709551615 z.on=false z.delta=15 z.mask=0 z.letter=0 z.scale=0 "
                  "z.id=1");
}
END_TEST

START_TEST(fields_may_have_qualifiers)
{
    char label[] = "b";
    struct qualified q = {-1, -2, 0.5F, "a", label, NULL, (struct hidden *)0x10};
    PARAMLOG(&q);
    assert_logged("q.changing=-1 q.counter=-2 q.share=0.5 q.name=a q.label=b q.hook=null "
                  "q.handle=0x10");
}
END_TEST

START_TEST(fixed_arrays_print_whole)
{
    const struct arrays a = {{'o', 'k'}, {{1, 2}, {3, 4}}, {POOL_AVG, POOL_L2}, {{5, 6}, {7, 8}}};
    const extent *const pointers[] = {&a.sizes[1], NULL};
    PARAMLOG(a, pointers);
    assert_logged("a.tag=ok a.grid=[[1,2],[3,4]] a.kinds=[POOL_AVG,l2] a.sizes.0.w=5 a.sizes.0.h=6 "
                  "a.sizes.1.w=7 a.sizes.1.h=8 a.last=4 pointers.0.w=7 pointers.0.h=8 "
                  "pointers.1=null");
}
END_TEST

START_TEST(a_long_list_of_structs_is_cut_and_says_so)
{
    const struct cost costs[100] = {[63] = {5}};
    PARAMLOG(costs);
    ck_assert_pstr_eq(strstr(new_fields(), "costs.63."), "costs.63.flops=5 costs.64=...+36");
}
END_TEST

START_TEST(a_field_takes_its_count_from_another)
{
    const struct counted c = {2, {3, 4, 9}, 1, (float[]){0.5F}, &(extent){6, 7}, (char *)0x10};
    const struct counted zero = {0}, bad = {.rank = -1, .n = 2};
    PARAMLOG(c);
    assert_logged("c.dims=3x4 c.scales=[0.5] c.tiles.0.w=6 c.tiles.0.h=7 c.bytes=0x10");
    PARAMLOG(zero);
    assert_logged("zero.dims=scalar zero.scales=[] zero.tiles=[] zero.bytes=null");
    PARAMLOG(bad);
    assert_logged("bad.dims=\"<count -1>\" bad.scales=null bad.tiles=null bad.bytes=null");
}
END_TEST

START_TEST(a_flexible_array_is_read_through_a_pointer_only)
{
    struct flexible *f = malloc(sizeof *f + 2 * sizeof(int));
    ck_assert_ptr_nonnull(f);
    f->n = 2;
    f->items[0] = 8;
    f->items[1] = 9;
    PARAMLOG(f, *f);
    free(f);
    assert_logged("f.items=[8,9] *f=\"<4 bytes>\"");
}
END_TEST

START_TEST(a_tag_picks_the_member_of_a_union)
{
    const struct tagged bad = {FAILED, {.reason = "full"}, 2}, good = {FINE, {.size = {1, 2}}, 0};
    const union word one = {1};
    PARAMLOG(bad, good, one);
    assert_logged("bad.as.reason=full bad.retries=2 good.w=1 good.h=2 one.real=1 "
                  "one.raw=1065353216");
}
END_TEST

START_TEST(a_cycle_ends_in_an_address)
{
    const struct node tail = {2, NULL}, head = {1, &tail}, loop = {3, &loop}, *p = &loop;
    char expected[256];
    PARAMLOG(head);
    assert_logged("head.id=1 head.next.id=2 head.next.next=null");
    PARAMLOG(p);
    snprintf(expected, sizeof expected,
             "p.id=3 p.next.id=3 p.next.next.id=3 p.next.next.next.id=3 "
             "p.next.next.next.next=" ADDRESS_FORMAT,
             (uintptr_t)p);
    assert_logged(expected);
}
END_TEST

START_TEST(descriptions_compose_in_any_order)
{
    const struct graph inner = {NULL, FORWARD, 0, {{4}}};
    const struct graph g = {&(struct edge){&inner, {2}}, BACKWARD, 1, {{3}}};
    PARAMLOG(g);
    assert_logged("g.edge.cost.flops=2 g.edge.owner.edge=null g.edge.owner.order=FORWARD "
                  "g.edge.owner.plain=0 g.edge.owner.costs.0.flops=4 g.order=BACKWARD g.plain=1 "
                  "g.costs.0.flops=3");
}
END_TEST

START_TEST(a_view_logs_its_result_and_never_gets_null)
{
    const struct box box = {1, 2, 11, 22}, *none = NULL;
    const struct session *session = (const struct session *)"main";
    PARAMLOG(box, none, session);
    assert_logged("box.w=10 box.h=20 none=null session=main");
}
END_TEST

START_TEST(a_printer_gives_one_value_and_never_gets_null)
{
    const struct version version = {1, 2}, *none = NULL;
    PARAMLOG(version, &version, none);
    assert_logged("version=\"v1 2\" version_2=\"v1 2\" none=null");
}
END_TEST

START_TEST(views_and_printers_serve_fields_too)
{
    const struct model m = {{0, 0, 3, 4}, (const struct session *)"s", {{1, 2}, {3, 4}}};
    PARAMLOG(m);
    assert_logged("m.crop.w=3 m.crop.h=4 m.session=s m.versions.0=\"v1 2\" m.versions.1=\"v3 4\"");
}
END_TEST

START_TEST(a_third_dimension_is_never_taken_for_one_described_item)
{
    static const extent structs[1][1][2];
    static const struct box views[1][1][2];
    static const struct version printers[1][1][2];
    char expected[128];
    PARAMLOG(structs, views, printers);
    snprintf(expected, sizeof expected,
             "structs.0.0=\"<%zu bytes>\" views.0.0=\"<%zu bytes>\" printers.0.0=\"<%zu bytes>\"",
             sizeof structs, sizeof views, sizeof printers);
    assert_logged(expected);
}
END_TEST

START_TEST(an_atomic_pointer_is_followed_as_a_plain_one_is)
{
    static extent size = {3, 4};
    static _Atomic(extent *) one = &size, several[2] = {&size, NULL};
    static _Atomic(struct box *) view;
    static _Atomic(struct version *) printer;
    PARAMLOG(one, several, view, printer);
    assert_logged("one.w=3 one.h=4 several.0.w=3 several.0.h=4 several.1=null view=null "
                  "printer=null");
}
END_TEST

struct aligned {
    _Alignas(64) char byte;
};

static int print_misalignment(char *buffer, size_t size, const struct aligned *object)
{
    return snprintf(buffer, size, "off_by_%d", (int)((uintptr_t)object % 64));
}
#define PARAMLOG_PRINTER struct aligned, print_misalignment
#include <paramlog/describe.h>

START_TEST(each_copy_is_aligned_and_apart_from_its_neighbours)
{
    static struct arena arena = {.used = 5};
    const struct aligned wide = {0};
    const int8_t a = -1, b = 2;
    const int16_t c = -3;
    PARAMLOG(a, wide, a, b, c, arena, PARAMLOG_ARRAY(&c, 1), b);
    assert_logged("a=-1 wide=off_by_0 a_2=-1 b=2 c=-3 arena.used=5 c_2=[-3] b_2=2");
}
END_TEST

static void *log_arena(void *unused)
{
    static struct arena arena;
    arena.used = 5;
    PARAMLOG(arena);
    return unused;
}

START_TEST(a_struct_larger_than_the_stack_is_read_in_place)
{
    pthread_attr_t small;
    pthread_t thread;
    ck_assert_int_eq(pthread_attr_init(&small), 0);
    ck_assert_int_eq(pthread_attr_setstacksize(&small, sizeof(struct arena) / 4), 0);
    ck_assert_int_eq(pthread_create(&thread, &small, log_arena, NULL), 0);
    ck_assert_int_eq(pthread_join(thread, NULL), 0);
    ck_assert_int_eq(pthread_attr_destroy(&small), 0);
    assert_logged("arena.used=5");
}
END_TEST

SUITE("described", an_enum_prints_its_first_name_or_else_its_number,
      a_plain_integer_is_never_taken_for_an_enum, a_struct_prints_alike_by_value_and_by_pointer,
      the_fields_named_print_in_the_order_named, bit_fields_and_packed_fields_are_found,
      fields_may_have_qualifiers, fixed_arrays_print_whole,
      a_third_dimension_is_never_taken_for_one_described_item,
      an_atomic_pointer_is_followed_as_a_plain_one_is, a_long_list_of_structs_is_cut_and_says_so,
      a_field_takes_its_count_from_another, a_flexible_array_is_read_through_a_pointer_only,
      a_tag_picks_the_member_of_a_union, a_cycle_ends_in_an_address,
      descriptions_compose_in_any_order, a_view_logs_its_result_and_never_gets_null,
      a_printer_gives_one_value_and_never_gets_null, views_and_printers_serve_fields_too,
      each_copy_is_aligned_and_apart_from_its_neighbours,
      a_struct_larger_than_the_stack_is_read_in_place)
