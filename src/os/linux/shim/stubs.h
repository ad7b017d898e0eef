/* The stubs, which the program calls in the place of real functions. They are assembly, so that a
 * call that is not logged can go on with its arguments and return address untouched. */
#ifndef PLG_SHIM_STUBS_H
#define PLG_SHIM_STUBS_H

#include <paramlog/detail/shim.h>
#include <stddef.h>
#include <stdint.h>

#define PLG_STUB_COUNT 32768
#define PLG_STUB_SIZE 16

/* One definition of a wrapped function, behind one stub. */
struct paramlog_definition_ {
    struct paramlog_wrapped_ *function;
    paramlog_code_ real;
    struct paramlog_definition_ *next; /* of the same function */
    uint32_t size;
    /* Its symbol has another version than the first default one that was loaded, so the header
     * may not describe it. */
    uint32_t is_other_version;
    const struct plg_object *object; /* the latest that had it */
};

#pragma GCC visibility push(hidden)
/* The stubs lie one after the other, and each has the definition with its number. */
void plg_stubs(void);
extern struct paramlog_definition_ plg_definitions[PLG_STUB_COUNT];

/* Gives the code that a stub jumps to: the wrapper, or the real function. It is in calls.c. */
paramlog_code_ plg_route_call(const struct paramlog_definition_ *definition,
                              const char *return_address);
#pragma GCC visibility pop

static inline uintptr_t plg_stub_of(const struct paramlog_definition_ *definition)
{
    return (uintptr_t)plg_stubs + (size_t)(definition - plg_definitions) * PLG_STUB_SIZE;
}

/* NULL if the address is no stub's. */
static inline const struct paramlog_definition_ *plg_behind_stub(uintptr_t address)
{
    const size_t number = (address - (uintptr_t)plg_stubs) / PLG_STUB_SIZE;
    return number < PLG_STUB_COUNT ? plg_definitions + number : NULL;
}

#endif
