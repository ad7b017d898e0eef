/* Logs the tensors that the Python tests describe. Its input is words, each with its operands:
 *     set KEY VALUE, new, data FILE START, dtype N, layout N, shape RANK N..., strides N...,
 *     padding N..., offset N, size N, blocking TAG, name HEX, scale COUNT BITS...,
 *     zero_point COUNT N..., axis N, and the calls stats, grid, dump and describe. fork N makes a
 *     line of N descendants, each of which dumps. */
#include <paramlog/values.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#ifndef _WIN32
#include <sys/wait.h>
#include <unistd.h>
#endif

#define CHANNELS_MAX 4096

static paramlog_tensor t;
static char *storage;

static void require(bool holds, const char *what)
{
    if (!holds) {
        fprintf(stderr, "driver: bad %s\n", what);
        exit(2);
    }
}

static void read_word(char word[1024])
{
    require(scanf("%1023s", word) == 1, "word");
}

static int64_t number(void)
{
    long long value = 0;
    require(scanf("%lld", &value) == 1, "number");
    return value;
}

static size_t channel_count(void)
{
    const size_t count = (size_t)number();
    require(count <= CHANNELS_MAX, "count");
    return count;
}

/* The block has just the file's size, so that a sanitizer sees any read beyond it. */
static void load_data(void)
{
    char path[1024];
    read_word(path);
    FILE *file = fopen(path, "rb");
    require(file && fseek(file, 0, SEEK_END) == 0, path);
    const size_t size = (size_t)ftell(file);
    require(fseek(file, 0, SEEK_SET) == 0, path);
    free(storage);
    storage = malloc(size + !size);
    require(storage && fread(storage, 1, size, file) == size, path);
    fclose(file);
    t.data = storage + number();
}

static bool take_geometry(const char *word)
{
    static int64_t strides[PARAMLOG_MAX_RANK];
    static paramlog_padding_info padding[PARAMLOG_MAX_RANK];
    static char blocking[1024];
    if (!strcmp(word, "shape")) {
        t.info.rank = (int32_t)number();
        for (int d = 0; d < t.info.rank; d++) {
            t.info.shape[d % PARAMLOG_MAX_RANK] = number();
        }
    } else if (!strcmp(word, "strides")) {
        for (int d = 0; d < t.info.rank; d++) {
            strides[d] = number();
        }
        t.info.strides = strides;
    } else if (!strcmp(word, "padding")) {
        for (int d = 0; d < t.info.rank; d++) {
            padding[d].before = (uint32_t)number();
            padding[d].after = (uint32_t)number();
        }
        t.info.padding = padding;
    } else if (!strcmp(word, "blocking")) {
        read_word(blocking);
        t.info.blocking = blocking;
    } else if (!strcmp(word, "layout")) {
        t.info.layout = (paramlog_data_layout)number();
    } else if (!strcmp(word, "offset")) {
        t.info.offset = number();
    } else if (!strcmp(word, "size")) {
        t.size = (size_t)number();
    } else {
        return false;
    }
    return true;
}

static bool take_type(const char *word)
{
    static float scales[CHANNELS_MAX];
    static int32_t offsets[CHANNELS_MAX];
    paramlog_quantization_info *q = &t.info.quantization;
    if (!strcmp(word, "dtype")) {
        t.info.dtype = (paramlog_data_type)number();
    } else if (!strcmp(word, "scale")) {
        q->scale = scales;
        q->scale_count = channel_count();
        for (size_t i = 0; i < q->scale_count; i++) {
            memcpy(scales + i, &(uint32_t){(uint32_t)number()}, sizeof *scales);
        }
    } else if (!strcmp(word, "zero_point")) {
        q->offset = offsets;
        q->offset_count = channel_count();
        for (size_t i = 0; i < q->offset_count; i++) {
            offsets[i] = (int32_t)number();
        }
    } else if (!strcmp(word, "axis")) {
        q->axis = (ptrdiff_t)number();
    } else {
        return false;
    }
    return true;
}

static void take_name(void)
{
    static char name[1024];
    read_word(name);
    size_t length = 0;
    for (unsigned char byte; sscanf(name + 2 * length, "%2hhx", &byte) == 1;) {
        name[length++] = (char)byte;
    }
    name[length] = '\0';
    t.name = name;
}

static void dump_in_descendants(int64_t generations)
{
#ifdef _WIN32
    require(!generations, "fork");
#else
    const pid_t child = generations ? fork() : -1;
    if (child == 0) {
        PARAMLOG_DUMP(t);
        dump_in_descendants(generations - 1);
        _exit(0);
    }
    require(!generations || waitpid(child, NULL, 0) == child, "fork");
#endif
}

int main(void)
{
    char word[1024], value[1024];
    while (scanf("%1023s", word) == 1) {
        if (!strcmp(word, "set")) {
            read_word(word);
            read_word(value);
            require(paramlog_set(word, value) == 0, word);
        } else if (!strcmp(word, "new")) {
            t = (paramlog_tensor){0};
        } else if (!strcmp(word, "data")) {
            load_data();
        } else if (!strcmp(word, "name")) {
            take_name();
        } else if (!strcmp(word, "stats")) {
            PARAMLOG_STATS(t);
        } else if (!strcmp(word, "grid")) {
            PARAMLOG_GRID(t);
        } else if (!strcmp(word, "dump")) {
            PARAMLOG_DUMP(t);
        } else if (!strcmp(word, "fork")) {
            dump_in_descendants(number());
        } else if (!strcmp(word, "describe")) {
            PARAMLOG(t);
        } else {
            require(take_geometry(word) || take_type(word), word);
        }
    }
    free(storage);
}
