/* Runs a program's suite, and gives each test an empty directory. */
#include "support.h"

#include <ftw.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

enum { EXIT_SKIPPED = 77 };

static char root[4096];
static int *skipped; /* shared with the process that Check forks for each test */

void count_as_skipped(const char *needs)
{
    printf("SKIP: %s needs %s\n", tcase_name(), needs);
    ck_assert_int_eq(fflush(stdout), 0);
    ++*skipped;
}

static void enter_new_directory(void)
{
    char name[] = "test-XXXXXX";
    ck_assert(chdir(root) == 0 && mkdtemp(name) && chdir(name) == 0);
    ck_assert_int_eq(setenv("PARAMLOG_OUTPUT", LOG_FILE, 1), 0);
}

static int remove_entry(const char *path, const struct stat *status, int type, struct FTW *place)
{
    (void)status, (void)type, (void)place;
    return remove(path);
}

TCase *case_of(const char *name)
{
    TCase *empty = tcase_create(name);
    tcase_set_timeout(empty, 120);
    tcase_add_checked_fixture(empty, enter_new_directory, NULL);
    return empty;
}

int main(void)
{
    skipped =
        mmap(NULL, sizeof *skipped, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (skipped == MAP_FAILED) {
        perror("mmap");
        return EXIT_FAILURE;
    }
    const char *temporary = getenv("TMPDIR");
    (void)snprintf(root, sizeof root, "%s/paramlog-XXXXXX", temporary ? temporary : "/tmp");
    if (!mkdtemp(root)) {
        perror(root);
        return EXIT_FAILURE;
    }
    check_set_max_msg_size(1 << 17);
    SRunner *runner = srunner_create(test_suite());
    srunner_run_all(runner, CK_ENV);
    const int failed = srunner_ntests_failed(runner);
    const int passed = srunner_ntests_run(runner) - failed - *skipped;
    printf("%d passed, %d failed, %d skipped\n", passed, failed, *skipped);
    srunner_free(runner);
    nftw(root, remove_entry, 8, FTW_DEPTH | FTW_PHYS);
    return failed ? EXIT_FAILURE : passed ? EXIT_SUCCESS : EXIT_SKIPPED;
}
