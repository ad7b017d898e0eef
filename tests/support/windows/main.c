/* Runs one test of a program's suite, in the working directory: `program NUMBER`, from 0. Check
 * cannot fork here, so tests/platforms/windows/suite.sh gives each test its process. */
#include "support/support.h"

#include <stdio.h>
#include <stdlib.h>

enum { EXIT_NO_SUCH_TEST = 76, EXIT_SKIPPED = 77 };

static long tests_to_pass_over;
static int skipped;

void count_as_skipped(const char *needs)
{
    printf("SKIP: %s needs %s\n", tcase_name(), needs);
    skipped = 1;
}

TCase *case_of(const char *name)
{
    return tcase_create(name);
}

/* Each of Check's macros that add tests comes to this function, and the linker's --wrap puts ours
 * before it. A loop test counts once for each of its rounds. */
/* NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */
void __real__tcase_add_test(TCase *in, const TTest *test, int signal, int status, int from, int to);
void __wrap__tcase_add_test(TCase *in, const TTest *test, int signal, int status, int from, int to);
void __wrap__tcase_add_test(TCase *in, const TTest *test, int signal, int status, int from, int to)
{
    for (int round = from; round < to; round++) {
        if (tests_to_pass_over-- == 0) {
            __real__tcase_add_test(in, test, signal, status, round, round + 1);
        }
    }
}
/* NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */

int main(int argc, char **argv)
{
    if (argc != 2 || _putenv_s("PARAMLOG_OUTPUT", LOG_FILE) != 0) {
        return EXIT_FAILURE;
    }
    tests_to_pass_over = strtol(argv[1], NULL, 10);
    check_set_max_msg_size(1 << 17);
    SRunner *runner = srunner_create(test_suite());
    if (tests_to_pass_over >= 0) {
        return EXIT_NO_SUCH_TEST;
    }
    srunner_run_all(runner, CK_NORMAL);
    return srunner_ntests_failed(runner) ? EXIT_FAILURE : skipped ? EXIT_SKIPPED : EXIT_SUCCESS;
}
