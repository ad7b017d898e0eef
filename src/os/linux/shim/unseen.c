#include "os/linux/shim/unseen.h"

#include "os/linux/shim/stubs.h"

#include <string.h>
#include <sys/mman.h>

#define NAMES_SIZE 240
#define PLACE_COUNT (2 * PLG_STUB_COUNT)

enum reason { OWN_CALL, OWN_COPY, REASONS };

struct plg_unseen {
    struct plg_unseen *next;
    const struct plg_object *object;
    enum reason reason;
    size_t count;
    bool is_full;
    char names[NAMES_SIZE + sizeof " ..."];
};

struct search {
    const struct plg_object *object;
    struct plg_unseen *list, *found[REASONS];
    /* The object's definitions, hashed by address, and the range that they lie in. */
    const struct paramlog_definition_ *places[PLACE_COUNT];
    uintptr_t lowest, highest;
    unsigned char noted[]; /* for each wrapped function, a bit for each reason */
};

static void note(struct search *search, const struct paramlog_wrapped_ *function,
                 enum reason reason)
{
    unsigned char *noted = search->noted + (function - __start_paramlog_functions);
    if (!function->wrapper || (*noted & 1U << reason)) {
        return;
    }
    *noted = (unsigned char)(*noted | 1U << reason);
    struct plg_unseen *found = search->found[reason];
    if (!found) {
        found = plg_shim_allocate(sizeof *found);
        if (!found) {
            return;
        }
        *found = (struct plg_unseen){search->list, search->object, reason, 0, false, ""};
        search->list = search->found[reason] = found;
    }
    if (!found->is_full) {
        size_t used = strlen(found->names);
        found->is_full = used + 1 + strlen(function->name) >= NAMES_SIZE;
        const char *name = found->is_full ? "..." : function->name;
        if (used) {
            found->names[used++] = ' ';
        }
        memcpy(found->names + used, name, strlen(name) + 1);
    }
    found->count++;
}

/* --- Branches and pointers that lead straight to a definition. -Bsymbolic-functions and hidden
 * aliases leave no mark in an object's tables, so its code is the only evidence. */

/* The low bit of an address only says that it is Thumb code. */
#ifdef __arm__
#define PLACE_OF(address) ((uintptr_t)(address) & ~(uintptr_t)1)
#else
#define PLACE_OF(address) ((uintptr_t)(address))
#endif

static size_t first_slot(uintptr_t place)
{
    return (uint32_t)(place * 2654435761U) / 65536 % PLACE_COUNT;
}

static void add_place(struct search *search, const struct paramlog_definition_ *definition)
{
    const uintptr_t place = PLACE_OF(definition->real);
    size_t slot = first_slot(place);
    while (search->places[slot]) {
        slot = (slot + 1) % PLACE_COUNT;
    }
    search->places[slot] = definition;
    search->lowest = !search->lowest || place < search->lowest ? place : search->lowest;
    search->highest = place > search->highest ? place : search->highest;
}

/* `jump` is where a branch is that keeps no return address, or NULL. Within the function that it
 * leads to, such a branch is a loop. */
static void reach(struct search *search, uintptr_t place, const void *jump)
{
    if (place < search->lowest || place > search->highest) {
        return;
    }
    for (size_t slot = first_slot(place); search->places[slot]; slot = (slot + 1) % PLACE_COUNT) {
        const struct paramlog_definition_ *definition = search->places[slot];
        if (PLACE_OF(definition->real) == place && (uintptr_t)jump - place >= definition->size) {
            note(search, definition->function, OWN_CALL);
        }
    }
}

static uint32_t word_at(const unsigned char *at)
{
    uint32_t word;
    memcpy(&word, at, sizeof word);
    return word;
}

/* The low bits of a value, as a signed distance. */
static uintptr_t distance(uint32_t value, int bits)
{
    const uintptr_t sign = (uintptr_t)1 << (bits - 1);
    return ((value & (2 * sign - 1)) ^ sign) - sign;
}

/* This does not know where instructions start. Other bytes seldom spell a branch to the very start
 * of a wrapped function, and then cost a needless warning. */
static void search_code(struct search *search, const unsigned char *at, const unsigned char *end)
{
#if defined(__x86_64__)
    /* E8 is CALL, and E9 is JMP. */
    for (int opcode = 0xE8; opcode <= 0xE9; opcode++) {
        for (const unsigned char *next = at;
             end - next >= 5 && (next = memchr(next, opcode, (size_t)(end - next - 4))); next++) {
            reach(search, (uintptr_t)next + 5 + distance(word_at(next + 1), 32),
                  opcode == 0xE9 ? next : NULL);
        }
    }
#elif defined(__aarch64__)
    for (; end - at >= 4; at += 4) {
        const uint32_t word = word_at(at);
        if ((word & 0x7C000000) == 0x14000000) { /* B, or BL with the top bit */
            reach(search, (uintptr_t)at + 4 * distance(word, 26), word >> 31 ? NULL : at);
        }
    }
#else
    for (; end - at >= 4; at += 2) {
        const uint32_t word = word_at(at), second = word >> 16;
        if ((uintptr_t)at % 4 == 0 && (word & 0xEE000000) == 0xEA000000) { /* Arm: B, BL, BLX */
            const bool exchanges = word >> 28 == 0xF, bit_24 = word >> 24 & 1;
            reach(search,
                  (uintptr_t)at + 8 + 4 * distance(word, 24) + (exchanges && bit_24 ? 2 : 0),
                  exchanges || bit_24 ? NULL : at);
        }
        if ((word & 0x8000F800) == 0x8000F000 && (second & 0x5000)) { /* Thumb: the same three */
            const uint32_t sign = word >> 10 & 1;
            const uint32_t offset = sign << 24 | (~(second >> 13 ^ sign) & 1) << 23 |
                                    (~(second >> 11 ^ sign) & 1) << 22 | (word & 0x3FF) << 12 |
                                    (second & 0x7FF) << 1;
            const uintptr_t from = ((uintptr_t)at + 4) & ~(uintptr_t)(second & 0x1000 ? 0 : 3);
            reach(search, from + distance(offset, 25), second & 0x4000 ? NULL : at);
        }
    }
#endif
}

static void search_segments(struct search *search)
{
    const struct plg_object *object = search->object;
    for (const ElfW(Phdr) *s = object->segments; s < object->segments + object->segment_count;
         s++) {
        if (s->p_type != PT_LOAD || !(s->p_flags & PF_R)) {
            continue;
        }
        const uintptr_t start = object->base + s->p_vaddr, end = start + s->p_filesz;
        if (s->p_flags & PF_X) {
            search_code(search, (const unsigned char *)start, (const unsigned char *)end);
        }
        /* A pointer that the loader bound by name has a stub's address by now. */
        for (uintptr_t at = start + -start % sizeof at;
             (s->p_flags & PF_W) && at + sizeof at <= end; at += sizeof at) {
            reach(search, PLACE_OF(*(const uintptr_t *)at), NULL);
        }
    }
}

/* --- The object's file, which also names the functions that it does not export. */

static bool search_symbols(const struct plg_symbols *symbols, void *data)
{
    struct search *search = data;
    for (const ElfW(Sym) *s = symbols->first; s < symbols->end; s++) {
        const char *name = plg_function_name(symbols, s);
        const struct paramlog_wrapped_ *function = name ? plg_wrapped_as(name) : NULL;
        if (function && !plg_definition_at(function, search->object->base + s->st_value)) {
            note(search, function, OWN_COPY);
        } else if (function && ELF32_ST_VISIBILITY(s->st_other) == STV_PROTECTED) {
            /* Its calls may have been inlined, or be jumps that are too short to search for. */
            note(search, function, OWN_CALL);
        }
    }
    return false;
}

struct plg_unseen *plg_find_unseen(struct plg_unseen *list, const struct plg_object *object,
                                   size_t definition_count)
{
    const size_t size =
        sizeof(struct search) + (size_t)(__stop_paramlog_functions - __start_paramlog_functions);
    struct search *search =
        mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (search == MAP_FAILED) {
        return list;
    }
    search->object = object;
    search->list = list;
    for (size_t i = 0; i < definition_count; i++) {
        if (plg_definitions[i].object == object) {
            add_place(search, plg_definitions + i);
        }
    }
    if (search->highest) {
        search_segments(search);
    }
    plg_visit_symbols(object, search_symbols, search);
    list = search->list;
    munmap(search, size);
    return list;
}

void plg_warn_of_unseen(const struct plg_unseen *list)
{
    for (; list; list = list->next) {
        const char *path = *list->object->path ? list->object->path : "the program";
        const char *functions = list->names;
        const size_t count = list->count;
        if (list->reason == OWN_CALL) {
            PARAMLOG_MSG(PARAMLOG_WARN,
                         "some calls are not logged: a library was linked to call its own "
                         "functions directly",
                         PARAMLOG_NAMED("in", path), count, functions);
        } else {
            PARAMLOG_MSG(PARAMLOG_WARN,
                         "some calls are not logged: a file has its own copy of functions",
                         PARAMLOG_NAMED("in", path), count, functions);
        }
    }
}
