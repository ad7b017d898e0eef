/* Runs the network over streams of seeded frames, one stream on each thread. */
#include "network.h"

#include <getopt.h>
#include <paramlog.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_THREADS = 64, EXIT_USAGE = 2 };

static const char usage[] = "Usage: network [--threads N] [--frames N] [--size N] [--nan LAYER]\n"
                            "  --threads  streams of frames, each on its own thread (1)\n"
                            "  --frames   frames in each stream (4)\n"
                            "  --size     width and height of a frame (32)\n"
                            "  --nan      plant a NaN in a layer's output, and log statistics\n";

struct options {
    int threads, frames, size;
    const char *faulty_layer; /* or NULL */
};

struct stream {
    struct options options;
    pthread_t thread;
    struct network network;
    int index;
    bool configured, lacks_layer;
};

static void *run_stream(void *argument)
{
    struct stream *self = argument;
    struct network *network = &self->network;
    const int stream = self->index;
    uint32_t seed = 1000 + (uint32_t)stream;
    self->configured = network_configure(network, self->options.size);
    if (self->configured && self->options.faulty_layer &&
        !network_plant_nan(network, self->options.faulty_layer)) {
        self->lacks_layer = true;
        return NULL;
    }
    for (int frame = 0; self->configured && frame < self->options.frames; frame++) {
        tensor_randomize(network->input, &seed, 1);
        network_run(network);
        const float *scores = tensor_values(network->output);
        PARAMLOG(stream, frame, PARAMLOG_ARRAY(scores, tensor_count(network->output)));
    }
    return NULL;
}

static void print_result(const struct stream *stream)
{
    const paramlog_tensor *output = stream->network.output;
    printf("stream %d:", stream->index);
    for (int64_t i = 0; i < tensor_count(output); i++) {
        printf(" %9.6f", (double)tensor_values(output)[i]);
    }
    putchar('\n');
}

static int parse_count(const char *option, const char *text, int most)
{
    char *end;
    const long count = strtol(text, &end, 10);
    if (*end || count < 1 || count > most) {
        fprintf(stderr, "network: %s takes 1 to %d, not '%s'\n", option, most, text);
        exit(EXIT_USAGE);
    }
    return (int)count;
}

static struct options parse_options(int argc, char **argv)
{
    static const struct option known[] = {
        {"threads", required_argument, NULL, 't'}, {"frames", required_argument, NULL, 'f'},
        {"size", required_argument, NULL, 's'},    {"nan", required_argument, NULL, 'n'},
        {"help", no_argument, NULL, 'h'},          {NULL, 0, NULL, 0}};
    struct options options = {.threads = 1, .frames = 4, .size = 32};
    for (int option; (option = getopt_long(argc, argv, "", known, NULL)) != -1;) {
        switch (option) {
        case 't':
            options.threads = parse_count("--threads", optarg, MAX_THREADS);
            break;
        case 'f':
            options.frames = parse_count("--frames", optarg, 1000000);
            break;
        case 's':
            options.size = parse_count("--size", optarg, 1024);
            break;
        case 'n':
            options.faulty_layer = optarg;
            paramlog_set_default("level", "debug");
            break;
        case 'h':
            fputs(usage, stdout);
            exit(EXIT_SUCCESS);
        default:
            fputs(usage, stderr);
            exit(EXIT_USAGE);
        }
    }
    if (optind < argc) {
        fprintf(stderr, "network: unexpected argument '%s'\n%s", argv[optind], usage);
        exit(EXIT_USAGE);
    }
    return options;
}

int main(int argc, char **argv)
{
    static struct stream streams[MAX_THREADS];
    const struct options options = parse_options(argc, argv);
    int started = 0, status = EXIT_SUCCESS;
    for (; started < options.threads; started++) {
        struct stream *stream = &streams[started];
        *stream = (struct stream){.index = started, .options = options};
        const int error = pthread_create(&stream->thread, NULL, run_stream, stream);
        if (error) {
            fprintf(stderr, "network: cannot start a thread: %s\n", strerror(error));
            status = EXIT_FAILURE;
            break;
        }
    }
    for (struct stream *stream = streams; stream < streams + started; stream++) {
        pthread_join(stream->thread, NULL);
        if (stream->lacks_layer) {
            fprintf(stderr, "network: no layer is named '%s'\n", options.faulty_layer);
            status = EXIT_USAGE;
        } else if (stream->configured) {
            print_result(stream);
        } else {
            fprintf(stderr, "network: --size %d is too small for the layers\n", options.size);
            status = EXIT_FAILURE;
        }
        network_free(&stream->network);
    }
    return status;
}
