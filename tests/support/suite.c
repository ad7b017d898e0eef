/* What suites need on every system. */
#include "support.h"

Suite *suite_of(const char *name, const TTest *const *tests)
{
    Suite *suite = suite_create(name);
    TCase *all = case_of(name);
    for (; *tests; tests++) {
        tcase_add_test(all, *tests);
    }
    suite_add_tcase(suite, all);
    return suite;
}

uint64_t next_random(uint64_t *state)
{
    uint64_t z = *state += 0x9e3779b97f4a7c15U;
    z = (z ^ (z >> 30)) * 0xbf58476d1ce4e5b9U;
    z = (z ^ (z >> 27)) * 0x94d049bb133111ebU;
    return z ^ (z >> 31);
}
