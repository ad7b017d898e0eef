/* A small transformer in ggml, with q8_0 and q4_0 weights. It logs each weight and dumps each node.
 *
 *     transformer MODEL [BUG]
 *
 * reference.py writes MODEL, and the values that the nodes should have. BUG plants one of the
 * mistakes below in the third layer. */
#include <ggml-cpu.h>
#include <math.h>
#include <paramlog/ggml.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { WORDS = 96, TOKENS = 12, WIDTH = 128, HEADS = 4, HEAD = WIDTH / HEADS, HIDDEN = 256 };
enum { LAYERS = 4, BUGGY_LAYER = 2 };

enum bug { NO_BUG, WRONG_SCALE, WRONG_MASK, WRONG_HEADS, WRONG_ACTIVATION, BUGS };
static const char *const bug_names[BUGS] = {"none", "scale", "mask", "heads", "activation"};

struct builder {
    struct ggml_context *weights; /* holds its tensors' data */
    struct ggml_context *nodes;   /* the scheduler finds room for these */
    FILE *model;
    int layer;
};

static void require(bool holds, const char *otherwise)
{
    if (!holds) {
        fprintf(stderr, "transformer: %s\n", otherwise);
        exit(2);
    }
}

static struct ggml_tensor *named(const struct builder *b, const char *name, struct ggml_tensor *t)
{
    return b->layer < 0 ? ggml_set_name(t, name) : ggml_format_name(t, "blk.%d.%s", b->layer, name);
}

/* The next matrix of floats in the model, quantized. */
static struct ggml_tensor *load_weight(const struct builder *b, const char *name,
                                       enum ggml_type type, int rows, int columns)
{
    static float floats[WIDTH * HIDDEN];
    const size_t count = (size_t)rows * (size_t)columns;
    require(fread(floats, sizeof *floats, count, b->model) == count, "the model is too short");
    struct ggml_tensor *weight =
        named(b, name, ggml_new_tensor_2d(b->weights, type, columns, rows));
    ggml_quantize_chunk(type, floats, weight->data, 0, rows, columns, NULL);
    PARAMLOG_STATS(weight);
    return weight;
}

static struct ggml_tensor *linear(const struct builder *b, const char *name, enum ggml_type type,
                                  int outputs, struct ggml_tensor *x)
{
    char weight_name[GGML_MAX_NAME];
    snprintf(weight_name, sizeof weight_name, "%s.weight", name);
    struct ggml_tensor *weight = load_weight(b, weight_name, type, outputs, (int)x->ne[0]);
    return named(b, name, ggml_mul_mat(b->nodes, weight, x));
}

/* A projection of x, as [head][token][feature]. */
static struct ggml_tensor *heads_of(const struct builder *b, const char *name,
                                    struct ggml_tensor *x)
{
    struct ggml_tensor *t = linear(b, name, GGML_TYPE_Q8_0, WIDTH, x);
    t = ggml_format_name(ggml_reshape_3d(b->nodes, t, HEAD, HEADS, TOKENS), "blk.%d.%s_split",
                         b->layer, name);
    return ggml_format_name(ggml_permute(b->nodes, t, 0, 2, 1, 3), "blk.%d.%s_heads", b->layer,
                            name);
}

static struct ggml_tensor *attention(const struct builder *b, struct ggml_tensor *x, enum bug bug)
{
    struct ggml_context *c = b->nodes;
    struct ggml_tensor *t = named(b, "attn_norm", ggml_rms_norm(c, x, 1e-5F));
    struct ggml_tensor *q = heads_of(b, "q", t);
    struct ggml_tensor *k = heads_of(b, "k", t);
    struct ggml_tensor *v = heads_of(b, "v", t);
    t = named(b, "scores", ggml_mul_mat(c, k, q));
    t = named(b, "scaled", ggml_scale(c, t, 1 / sqrtf(bug == WRONG_SCALE ? WIDTH : HEAD)));
    t = named(b, "masked", ggml_diag_mask_inf(c, t, bug == WRONG_MASK));
    t = named(b, "attention", ggml_soft_max(c, t));
    v = named(b, "v_copy", ggml_cont(c, named(b, "v_turned", ggml_transpose(c, v))));
    t = named(b, "mixed", ggml_mul_mat(c, v, t));
    struct ggml_tensor *by_token = bug == WRONG_HEADS ? ggml_reshape_3d(c, t, HEAD, HEADS, TOKENS)
                                                      : ggml_permute(c, t, 0, 2, 1, 3);
    t = named(b, "merged", ggml_cont_2d(c, named(b, "by_token", by_token), WIDTH, TOKENS));
    return named(b, "attn_sum", ggml_add(c, x, linear(b, "attn_out", GGML_TYPE_Q8_0, WIDTH, t)));
}

static struct ggml_tensor *feed_forward(const struct builder *b, struct ggml_tensor *x,
                                        enum bug bug)
{
    struct ggml_context *c = b->nodes;
    struct ggml_tensor *t = named(b, "ffn_norm", ggml_rms_norm(c, x, 1e-5F));
    t = linear(b, "ffn_up", GGML_TYPE_Q4_0, HIDDEN, t);
    t = named(b, "ffn_act", bug == WRONG_ACTIVATION ? ggml_relu(c, t) : ggml_silu(c, t));
    return named(b, "ffn_sum", ggml_add(c, x, linear(b, "ffn_down", GGML_TYPE_Q4_0, WIDTH, t)));
}

static struct ggml_tensor *build_logits(struct builder *b, enum bug bug)
{
    struct ggml_tensor *tokens = ggml_new_tensor_1d(b->weights, GGML_TYPE_I32, TOKENS);
    require(fread(tokens->data, sizeof(int32_t), TOKENS, b->model) == TOKENS,
            "the model is too short");
    b->layer = -1;
    struct ggml_tensor *x = load_weight(b, "embedding.weight", GGML_TYPE_Q8_0, WORDS, WIDTH);
    x = named(b, "embedding", ggml_get_rows(b->nodes, x, named(b, "tokens", tokens)));
    for (b->layer = 0; b->layer < LAYERS; b->layer++) {
        const enum bug here = b->layer == BUGGY_LAYER ? bug : NO_BUG;
        x = feed_forward(b, attention(b, x, here), here);
    }
    b->layer = -1;
    x = named(b, "norm", ggml_rms_norm(b->nodes, x, 1e-5F));
    return linear(b, "logits", GGML_TYPE_Q8_0, WORDS, x);
}

/* Prints the word that the model expects next. */
static void run(struct ggml_context *nodes, struct ggml_tensor *logits)
{
    struct ggml_cgraph *graph = ggml_new_graph(nodes);
    ggml_build_forward_expand(graph, logits);
    ggml_backend_t cpu = ggml_backend_cpu_init();
    ggml_backend_cpu_set_n_threads(cpu, 1);
    ggml_backend_sched_t scheduler =
        ggml_backend_sched_new(&cpu, NULL, 1, GGML_DEFAULT_GRAPH_SIZE, false, false);
    ggml_backend_sched_set_eval_callback(scheduler, paramlog_dump_ggml_node, NULL);
    require(ggml_backend_sched_graph_compute(scheduler, graph) == GGML_STATUS_SUCCESS,
            "the graph failed");

    const float *last = ggml_get_data_f32(logits) + (TOKENS - 1) * WORDS;
    int best = 0;
    for (int word = 1; word < WORDS; word++) {
        best = last[word] > last[best] ? word : best;
    }
    printf("%d nodes; the next word is %d\n", ggml_graph_n_nodes(graph), best);
    ggml_backend_sched_free(scheduler);
    ggml_backend_free(cpu);
}

int main(int argc, char **argv)
{
    enum bug bug = NO_BUG;
    while (argc == 3 && bug < BUGS && strcmp(argv[2], bug_names[bug]) != 0) {
        bug++;
    }
    require((argc == 2 || argc == 3) && bug < BUGS,
            "give a model, and perhaps a bug: scale, mask, heads or activation");
    struct builder b = {
        .weights = ggml_init((struct ggml_init_params){.mem_size = 4 << 20}),
        .nodes = ggml_init((struct ggml_init_params){.mem_size = 1 << 20, .no_alloc = true}),
        .model = fopen(argv[1], "rb")};
    require(b.model, "cannot open the model");
    struct ggml_tensor *logits = build_logits(&b, bug);
    fclose(b.model);
    run(b.nodes, logits);
    ggml_free(b.nodes);
    ggml_free(b.weights);
    return 0;
}
