/* The format is walked once, to find each string. The C library then prints the stretches between
 * those that cannot be read. */
#include "capture/message.h"

#include "record/steps.h"
#include "text/slice.h"

#include <inttypes.h>
#include <stdio.h>

struct conversion {
    const char *end;    /* NULL if it is one that we cannot follow, such as %1$s */
    const char *string; /* the argument of %s */
    size_t precision;
};

/* The branches differ in the type that they take. */
/* NOLINTBEGIN(bugprone-branch-clone) */
static void skip_integer(const char *modifier, va_list *arguments)
{
    if (*modifier == 'j') {
        (void)va_arg(*arguments, intmax_t);
    } else if (*modifier == 'z' || *modifier == 't') {
        (void)va_arg(*arguments, size_t);
    } else if (*modifier == 'L' || (*modifier == 'l' && modifier[1] == 'l')) {
        (void)va_arg(*arguments, long long);
    } else if (*modifier == 'l') {
        (void)va_arg(*arguments, long);
    } else {
        (void)va_arg(*arguments, int);
    }
}

/* False if the letter is unknown. */
static bool skip_argument(const char *modifier, char letter, va_list *arguments)
{
    if (strchr("diouxXb", letter)) {
        skip_integer(modifier, arguments);
    } else if (letter == 'c') {
        (void)va_arg(*arguments, int);
    } else if (strchr("spn", letter)) {
        (void)va_arg(*arguments, void *);
    } else if (!strchr("aAeEfFgG", letter)) {
        return letter == '%' || letter == 'm';
    } else if (*modifier == 'L') {
        (void)va_arg(*arguments, long double);
    } else {
        (void)va_arg(*arguments, double);
    }
    return true;
}
/* NOLINTEND(bugprone-branch-clone) */

/* Moves past a width or a precision, and returns it. A negative one comes out as very large. */
static size_t take_number(const char **at, va_list *arguments)
{
    size_t number = 0;
    if (**at == '*') {
        ++*at;
        return (size_t)va_arg(*arguments, int);
    }
    for (; plg_is_digit(**at); ++*at) {
        number = number * 10 + (size_t)(**at - '0');
    }
    return number;
}

/* `at` follows a percent sign. */
static struct conversion take_conversion(const char *at, va_list *arguments)
{
    struct conversion found = {.precision = SIZE_MAX};
    at += strspn(at, "-+ #0'");
    if (at[strspn(at, "*.0123456789")] == '$') {
        return found;
    }
    take_number(&at, arguments);
    if (*at == '.') {
        at++;
        found.precision = take_number(&at, arguments);
    }
    const char *letter = at + strspn(at, "hljztL");
    if (*at == 's') {
        found.string = va_arg(*arguments, const char *);
        found.end = at + 1;
    } else if (*letter && skip_argument(at, *letter, arguments)) {
        found.end = letter + 1;
    }
    return found;
}

struct message {
    char *text;
    size_t size;
    int length; /* as vsnprintf gives it */
};

static PARAMLOG_PRINTF_LIKE_(2, 0) void append_formatted(struct message *m, const char *format,
                                                         va_list arguments)
{
    if (m->length >= 0 && (size_t)m->length < m->size) {
        const int more =
            vsnprintf(m->text + m->length, m->size - (size_t)m->length, format, arguments);
        m->length =
            more < 0 || __builtin_add_overflow(m->length, more, &m->length) ? -1 : m->length;
    }
}

static PARAMLOG_PRINTF_LIKE_(2, 3) void append_printf(struct message *m, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    append_formatted(m, format, arguments);
    va_end(arguments);
}

static void append_unreadable(struct message *m, const char *string)
{
    append_printf(m, "<unreadable 0x%" PRIxPTR ">", (uintptr_t)string);
}

/* Finds the first conversion whose string cannot be read, and takes the arguments up to and with
 * it. Returns its start, or NULL. */
static const char *find_unreadable(struct plg_pages *pages, const char *format, va_list *arguments,
                                   struct conversion *found)
{
    for (const char *at = strchr(format, '%'); at; at = strchr(found->end, '%')) {
        *found = take_conversion(at + 1, arguments);
        if (!found->end || at - format >= (ptrdiff_t)PLG_SCRATCH_SIZE) {
            break;
        }
        if (found->string && !plg_can_read_string(pages, found->string, found->precision)) {
            return at;
        }
    }
    return NULL;
}

int plg_format_message(char *text, size_t size, struct plg_pages *pages, char *scratch,
                       const char *format, va_list arguments)
{
    struct message m = {.size = size};
    m.text = text;
    if (!plg_can_read_string(pages, format, SIZE_MAX)) {
        append_unreadable(&m, format);
        return m.length;
    }
    va_list rest;
    va_copy(rest, arguments);
    while (format) {
        va_list stretch;
        va_copy(stretch, rest);
        struct conversion found;
        const char *unreadable = pages ? find_unreadable(pages, format, &rest, &found) : NULL;
        if (unreadable) {
            *plg_put_slice(scratch, (struct plg_slice){format, (size_t)(unreadable - format)}) =
                '\0';
            append_formatted(&m, scratch, stretch);
            append_unreadable(&m, found.string);
        } else {
            append_formatted(&m, format, stretch);
        }
        va_end(stretch);
        format = unreadable ? found.end : NULL;
    }
    va_end(rest);
    return m.length;
}
