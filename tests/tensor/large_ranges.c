/* pointers=check asks about a large tensor at once, and misses nothing by that. */
#include "support/support.h"

#include <errno.h>
#include <fcntl.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <paramlog/values.h>
#include <stddef.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <unistd.h>

enum { PAGE = 1 << 16, SIZE = 16 * PAGE }; /* no system's page is larger */
enum { POPULATE_READ = 22, INSTALL_GUARD = 102 };

/* Its pages are in the page table. */
static char *map(int file)
{
    char *memory = mmap(NULL, SIZE, PROT_READ | PROT_WRITE,
                        file < 0 ? MAP_PRIVATE | MAP_ANONYMOUS : MAP_SHARED, file, 0);
    ck_assert_ptr_ne(memory, MAP_FAILED);
    return memset(memory, 1, SIZE);
}

static bool is_read(const char *data, int64_t size)
{
    const paramlog_tensor t = {.info = {.rank = 1, .shape = {size}, .dtype = PARAMLOG_U8},
                               .data = data};
    errno = EDOM;
    PARAMLOG_STATS(t);
    ck_assert_int_eq(errno, EDOM);
    const char *line = new_fields();
    ck_assert(strstr(line, " t.hash=") || strstr(line, "the data is unreadable"));
    return strstr(line, " t.hash=");
}

/* Only the page in the middle cannot be read. */
static void assert_gap_is_found(const char *memory)
{
    ck_assert(is_read(memory + 1, SIZE / 2 - 1));
    ck_assert(!is_read(memory + 1, SIZE / 2));
    ck_assert(!is_read(memory, SIZE));
    ck_assert(is_read(memory + SIZE / 2 + PAGE, SIZE / 2 - PAGE));
    ck_assert(!is_read(memory + SIZE / 2 + PAGE - 1, SIZE / 2 - PAGE));
}

static void assert_each_gap_is_found(void)
{
    char *memory = map(-1);
    ck_assert(is_read(memory, SIZE));
    ck_assert_int_eq(mprotect(memory + SIZE / 2, PAGE, PROT_NONE), 0);
    assert_gap_is_found(memory);
    ck_assert_int_eq(munmap(memory + SIZE / 2, PAGE), 0);
    assert_gap_is_found(memory);
}

static void assert_cut_file_is_found(void)
{
    const int file = open("data", O_RDWR | O_CREAT, 0600);
    ck_assert_int_eq(ftruncate(file, SIZE), 0);
    const char *memory = map(file);
    ck_assert(is_read(memory, SIZE));
    ck_assert_int_eq(ftruncate(file, SIZE / 2), 0);
    ck_assert(is_read(memory, SIZE / 2));
    ck_assert(!is_read(memory, SIZE / 2 + 1));
}

/* From here on, ioctl and that advice do nothing, and give the error, or success for 0. */
static bool fake_answers(unsigned error)
{
    struct sock_filter rules[] = {
        BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, nr)),
        BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_ioctl, 3, 0),
        BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_madvise, 0, 3),
        BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, args[2])),
        BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, POPULATE_READ, 0, 1),
        BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ERRNO | error),
        BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW)};
    const struct sock_fprog program = {sizeof rules / sizeof *rules, rules};
    if (prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) != 0 ||
        prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &program) != 0) {
        count_as_skipped("seccomp");
        return false;
    }
    return true;
}

START_TEST(holes_and_pages_with_no_access_are_found)
{
    assert_each_gap_is_found();
}
END_TEST

START_TEST(so_is_the_end_of_a_file_that_was_cut_short)
{
    if (EMULATED) {
        count_as_skipped("no emulator, which itself crashes when asked about such a page");
        return;
    }
    assert_cut_file_is_found();
}
END_TEST

START_TEST(so_are_guard_pages_inside_a_mapping)
{
    char *memory = map(-1);
    if (EMULATED || madvise(memory + SIZE / 2, PAGE, INSTALL_GUARD) != 0) {
        count_as_skipped("Linux 6.13");
        return;
    }
    assert_gap_is_found(memory);
}
END_TEST

START_TEST(also_by_a_kernel_that_cannot_tell)
{
    if (fake_answers(EINVAL)) {
        assert_each_gap_is_found();
        assert_cut_file_is_found();
    }
}
END_TEST

START_TEST(also_in_a_sandbox_that_says_yes_to_anything)
{
    if (fake_answers(0)) {
        assert_each_gap_is_found();
        assert_cut_file_is_found();
    }
}
END_TEST

SUITE("large_ranges", holes_and_pages_with_no_access_are_found,
      so_is_the_end_of_a_file_that_was_cut_short, so_are_guard_pages_inside_a_mapping,
      also_by_a_kernel_that_cannot_tell, also_in_a_sandbox_that_says_yes_to_anything)
