/* Asks the kernel whether all of a large range can be read.
 *
 * One system call can tell, but for small pages it takes up to half as long as statistics of the
 * same bytes. So the page tables are asked first, which settles the usual case much sooner. mincore
 * would be quicker still, but it calls any page of another user's file resident, and systemd's
 * usual sandbox kills a process for it. */
#include "os/os.h"

#if PLG_OS_LINUX
#include <fcntl.h>
#include <sys/auxv.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

/* From the kernel's ABI: PROCMAP_QUERY of 6.11, PAGEMAP_SCAN of 6.7, and advice of 5.14. */
struct mapping_query {
    uint64_t size, flags, address;
    uint64_t start, end, more_answers[8];
};

struct page_scan {
    uint64_t size, flags, start, end, walk_end;
    uint64_t runs, most_runs, most_pages;
    uint64_t inverted, all_of, any_of, reported;
};

struct page_run {
    uint64_t start, end, categories;
};

#define QUERY_MAPPING _IOWR('f', 17, struct mapping_query)
#define SCAN_PAGES _IOWR('f', 16, struct page_scan)
#define PAGE_IS_IN_TABLE 8
#define ADVISE_POPULATE_READ 22

/* The pages of a mapping share its protection and its protection key, so one speaks for all. */
static bool mappings_allow_reading(uintptr_t start, uintptr_t end)
{
    const int file = open("/proc/self/maps", O_RDONLY | O_CLOEXEC);
    if (file < 0) {
        return false;
    }
    while (start < end) {
        struct mapping_query query = {.size = sizeof query, .address = start};
        if (syscall(SYS_ioctl, file, QUERY_MAPPING, &query) != 0 || query.end <= start ||
            !plg_os_can_read((const void *)start)) {
            break;
        }
        start = (uintptr_t)query.end;
    }
    close(file);
    return start >= end;
}

/* A guard page is not in the page table, nor is one past the end of a file. */
static bool all_pages_are_present(uintptr_t start, uintptr_t end)
{
    const int file = open("/proc/self/pagemap", O_RDONLY | O_CLOEXEC);
    if (file < 0) {
        return false;
    }
    struct page_run run = {0};
    struct page_scan scan = {.size = sizeof scan,
                             .start = start,
                             .end = end,
                             .runs = (uintptr_t)&run,
                             .most_runs = 1,
                             .all_of = PAGE_IS_IN_TABLE,
                             .reported = PAGE_IS_IN_TABLE};
    const long found = syscall(SYS_ioctl, file, SCAN_PAGES, &scan);
    close(file);
    return found == 1 && run.start == start && run.end >= end;
}

/* This advice faults each page in as a read would, and fails where that would raise a signal: at a
 * hole, at a page with no access, and past the end of a file. It also fails for a device's memory.
 */
static bool populates(uintptr_t start, uintptr_t end)
{
    return madvise((void *)start, end - start, ADVISE_POPULATE_READ) == 0;
}

/* An emulator or a sandbox may say yes to any advice, so it is tried on a page with no access. */
static bool populating_can_fail(void)
{
    void *page = mmap(NULL, 1, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (page == MAP_FAILED) {
        return false;
    }
    const bool fails = !populates((uintptr_t)page, (uintptr_t)page + 1);
    munmap(page, 1);
    return fails;
}

bool plg_os_vouches_for(const void *start, size_t size)
{
    const uintptr_t first = (uintptr_t)start - (uintptr_t)start % getauxval(AT_PAGESZ);
    const uintptr_t end = (uintptr_t)start + size;
    return end > (uintptr_t)start &&
           ((mappings_allow_reading(first, end) && all_pages_are_present(first, end)) ||
            (populating_can_fail() && populates(first, end)));
}
#endif
