/* Runs frames through five layers on a pool of threads, and dumps each output.
 * Usage: layers THREADS ERROR, where ERROR is added to one element of the third layer in frame 2.
 */
#include <paramlog.h>
#include <paramlog/values.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>

enum { FRAMES = 6, LAYERS = 5, ROWS = 50, COLUMNS = 100, MAX_THREADS = 8 };

static atomic_int next_frame;
static float fault;

static void run_layer(int layer, float *data, float error)
{
    PARAMLOG_SCOPE(layer, data);
    char name[32];
    snprintf(name, sizeof name, "layer%d", layer);
    for (int i = 0; i < ROWS * COLUMNS; i++) {
        data[i] *= 2;
    }
    data[45 * COLUMNS + 7] += error;
    const paramlog_tensor output = {
        .info = {.rank = 2, .shape = {ROWS, COLUMNS}, .dtype = PARAMLOG_F32},
        .name = name,
        .data = data};
    PARAMLOG_DUMP(output);
}

static void run_frame(int frame)
{
    PARAMLOG_SCOPE(frame);
    float data[ROWS * COLUMNS];
    for (int i = 0; i < ROWS * COLUMNS; i++) {
        data[i] = (float)((i + frame) % 8);
    }
    for (int layer = 1; layer <= LAYERS; layer++) {
        run_layer(layer, data, frame == 2 && layer == 3 ? fault : 0);
    }
}

static void *work(void *unused)
{
    for (int frame;
         (frame = atomic_fetch_add_explicit(&next_frame, 1, memory_order_relaxed)) < FRAMES;) {
        run_frame(frame);
    }
    return unused;
}

int main(int argc, char **argv)
{
    pthread_t threads[MAX_THREADS];
    const int count = argc == 3 ? atoi(argv[1]) : 0;
    if (count < 1 || count > MAX_THREADS) {
        return EXIT_FAILURE;
    }
    fault = strtof(argv[2], NULL);
    for (int i = 0; i < count; i++) {
        if (pthread_create(&threads[i], NULL, work, NULL) != 0) {
            return EXIT_FAILURE;
        }
    }
    for (int i = 0; i < count; i++) {
        pthread_join(threads[i], NULL);
    }
}
