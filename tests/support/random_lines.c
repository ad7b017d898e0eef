/* Logs seeded random values for other_readers.py, and prints the bytes behind them: for each line,
 * the bits of `real` and the bytes of `text`, in hex. */
#include <locale.h>
#include <paramlog.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum colour { RED, GREEN };
#define PARAMLOG_ENUM enum colour, RED, GREEN
#include <paramlog/describe.h>

struct item {
    int64_t number;
    float reals[3];
    bool flag;
    enum colour colour;
    const char *name;
    int32_t dims[4];
    int rank;
    const struct item *children;
    int count;
};
#define PARAMLOG_STRUCT                                                                            \
    struct item, number, reals, flag, colour, name, PARAMLOG_SHAPE(dims, rank),                    \
        PARAMLOG_ARRAY(children, count)
#include <paramlog/describe.h>

static unsigned short seed[3] = {1, 2, 3};

static size_t below(size_t limit)
{
    return (size_t)nrand48(seed) % limit;
}

static void fill(void *bytes, size_t size)
{
    for (size_t i = 0; i < size; i++) {
        ((unsigned char *)bytes)[i] = (unsigned char)(below(4) ? below(256) : 0xff);
    }
}

static void make_text(char *text, size_t pieces)
{
    static const char *const tricky[] = {"null",
                                         "true",
                                         "1",
                                         "x",
                                         "\n",
                                         "\"",
                                         "\\",
                                         " ",
                                         "=",
                                         "a",
                                         "\x1b[2J",
                                         "é",
                                         "😀",
                                         "[",
                                         "nan",
                                         "\x7f",
                                         "\xe2\x80\xa8",
                                         "\xc2\x85",
                                         "\xed\xa0\x80",
                                         "\xc0\xaf",
                                         "\xef\xbf\xbd"};
    for (*text = '\0'; pieces > 0; pieces--) {
        const char byte[] = {(char)(1 + below(255)), '\0'};
        text = stpcpy(text, below(4) ? tricky[below(sizeof tricky / sizeof *tricky)] : byte);
    }
}

int main(void)
{
    static char text[50000], name[100];
    static struct item items[80];
    if (!setlocale(LC_ALL, "")) {
        return EXIT_FAILURE;
    }
    for (int line = 0; line < 1000; line++) {
        const bool large = line % 50 == 49;
        double real;
        uint64_t bits;
        fill(&bits, sizeof bits);
        memcpy(&real, &bits, sizeof real);
        make_text(text, below(large ? 10000 : 5));
        make_text(name, below(4));
        for (struct item *item = items; item < items + 80; item++) {
            *item = (struct item){.flag = below(2), .colour = (enum colour)below(3)};
            fill(&item->number, sizeof item->number);
            fill(item->reals, sizeof item->reals);
            fill(item->dims, sizeof item->dims);
            item->name = below(4) ? name : NULL;
            item->rank = (int)below(7) - 1;
            item->children = below(4) ? items + below(10) : NULL;
            item->count = (int)below(large ? 70 : 3);
        }
        PARAMLOG(line, real, text, PARAMLOG_NAMED("item", items[0]));
        printf("%016llx ", (unsigned long long)bits);
        for (const char *byte = text; *byte; byte++) {
            printf("%02x", (unsigned char)*byte);
        }
        putchar('\n');
    }
    return 0;
}
