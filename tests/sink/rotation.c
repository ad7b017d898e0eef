/* Real logrotate, while threads log. */
#include "support/scenario.h"

#define LOGROTATE "PATH=$PATH:/usr/sbin:/sbin logrotate"

static void log_until_told(void)
{
    start_load(0, 2);
    AWAIT(shared->step)
}

static off_t log_size(void)
{
    struct stat status;
    return stat(LOG_FILE, &status) == 0 ? status.st_size : 0;
}

/* Each rotation waits for lines to reach the file under its own name again. */
static void rotate_thrice(const char *directive)
{
    char directory[4096];
    FILE *rules = fdopen(open("rules", O_WRONLY | O_CREAT, 0600), "w");
    ck_assert(rules && getcwd(directory, sizeof directory));
    fprintf(rules, "\"%s/" LOG_FILE "\" {\nrotate 9\n%s\n}\n", directory, directive);
    ck_assert_int_eq(fclose(rules), 0);
    const pid_t pid = start(log_until_told);
    for (int i = 0; i < 3; i++) {
        AWAIT(log_size() > 0)
        ck_assert_int_eq(system(LOGROTATE " --force --state state rules"), 0);
    }
    AWAIT(log_size() > 0)
    shared->step = 1;
    expect_end(pid, 0);
    ck_assert_int_eq(system("cat " LOG_FILE ".3 " LOG_FILE ".2 " LOG_FILE ".1 " LOG_FILE " >all"),
                     0);
}

static bool has_logrotate(void)
{
    return system(LOGROTATE " --version >version 2>&1") == 0;
}

START_TEST(output_leaves_a_renamed_file_and_loses_nothing)
{
    SKIP_UNLESS(has_logrotate(), "logrotate")
    rotate_thrice("nocreate");
    expect_all_lines("all");
}

/* logrotate itself loses what comes between its copy and its truncation. */
START_TEST(copytruncate_leaves_no_nul_bytes)
{
    struct stat status;
    SKIP_UNLESS(has_logrotate(), "logrotate")
    rotate_thrice("copytruncate");
    ck_assert(stat("all", &status) == 0 && strlen(file_text("all")) == (size_t)status.st_size);
    const struct tally t = tally_text(file_text(LOG_FILE));
    ck_assert(t.total > 0 && t.cut == 0);
}

MODED_SUITE("rotation", {output_leaves_a_renamed_file_and_loses_nothing, WRITING_MODES},
            {copytruncate_leaves_no_nul_bytes, WRITING_MODES})
