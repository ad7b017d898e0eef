/* A port of model.py that takes a token at a time, and prints the first logits of the last one.
 * It has a bug on purpose, which docs/guide-porting.md finds and fixes. */
#include <math.h>
#include <stdio.h>
#include <string.h>

enum { VOCABULARY = 100, DIM = 64, HIDDEN = 128, HEADS = 4, LAYERS = 3, WINDOW = 4, TOKENS = 10 };

/* These are in the order of the model's parameters, as weights.bin has them. */
struct layer {
    float q[DIM * DIM], k[DIM * DIM], v[DIM * DIM], o[DIM * DIM];
    float up[HIDDEN * DIM], down[DIM * HIDDEN];
};
static struct {
    float embed[VOCABULARY][DIM];
    struct layer layers[LAYERS];
    float head[VOCABULARY * DIM];
} weights;

static struct cache {
    float keys[TOKENS][DIM], values[TOKENS][DIM];
} caches[LAYERS];

static float dot(const float *a, const float *b, int n)
{
    float sum = 0;
    for (int i = 0; i < n; i++) {
        sum += a[i] * b[i];
    }
    return sum;
}

static void op_matmul(float *out, int n, const float *w, const float *x, int columns)
{
    for (int i = 0; i < n; i++, w += columns) {
        out[i] = dot(w, x, columns);
    }
}

static void op_rmsnorm(float *out, int n, const float *x)
{
    const float scale = 1 / sqrtf(dot(x, x, n) / (float)n + 1e-5F);
    for (int i = 0; i < n; i++) {
        out[i] = x[i] * scale;
    }
}

static void op_silu(float *out, int n)
{
    for (int i = 0; i < n; i++) {
        out[i] /= 1 + expf(-out[i]);
    }
}

static void op_add(float *out, int n, const float *x)
{
    for (int i = 0; i < n; i++) {
        out[i] += x[i];
    }
}

static void op_attention(float *out, int n, const float *q, int layer, int pos)
{
    const struct cache *cache = &caches[layer];
    const int first = layer % 2 && pos >= WINDOW ? pos - WINDOW : 0, size = n / HEADS;
    for (int head = 0; head < n; head += size) {
        float scores[TOKENS], total = 0;
        for (int t = first; t <= pos; t++) {
            scores[t] = expf(dot(q + head, cache->keys[t] + head, size) / sqrtf((float)size));
            total += scores[t];
        }
        for (int i = head; i < head + size; i++) {
            out[i] = 0;
            for (int t = first; t <= pos; t++) {
                out[i] += scores[t] / total * cache->values[t][i];
            }
        }
    }
}

static void forward(float *logits, int token, int pos)
{
    float x[DIM], h[DIM], q[DIM], heads[DIM], hidden[HIDDEN];
    memcpy(x, weights.embed[token], sizeof x);
    for (int layer = 0; layer < LAYERS; layer++) {
        const struct layer *w = &weights.layers[layer];
        op_rmsnorm(h, DIM, x);
        op_matmul(q, DIM, w->q, h, DIM);
        op_matmul(caches[layer].keys[pos], DIM, w->k, h, DIM);
        op_matmul(caches[layer].values[pos], DIM, w->v, h, DIM);
        op_attention(heads, DIM, q, layer, pos);
        op_matmul(h, DIM, w->o, heads, DIM);
        op_add(x, DIM, h);
        op_rmsnorm(h, DIM, x);
        op_matmul(hidden, HIDDEN, w->up, h, DIM);
        op_silu(hidden, HIDDEN);
        op_matmul(h, DIM, w->down, hidden, HIDDEN);
        op_add(x, DIM, h);
    }
    op_matmul(logits, VOCABULARY, weights.head, x, DIM);
}

int main(void)
{
    static const int tokens[TOKENS] = {3, 14, 15, 92, 65, 35, 89, 79, 32, 38};
    FILE *file = fopen("weights.bin", "rb");
    const size_t count = file ? fread(&weights, sizeof weights, 1, file) : 0;
    if (!file || fclose(file) != 0 || count != 1) {
        fputs("cannot read weights.bin, which model.py writes\n", stderr);
        return 1;
    }
    float logits[VOCABULARY];
    for (int pos = 0; pos < TOKENS; pos++) {
        forward(logits, tokens[pos], pos);
    }
    printf("logits: %.2f %.2f %.2f\n", (double)logits[0], (double)logits[1], (double)logits[2]);
    return 0;
}
