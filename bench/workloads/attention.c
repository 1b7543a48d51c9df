/* Causal attention with a running softmax, and a query in private memory. */
#include "workload.h"

enum { OUT, QUERIES, KEYS, VALUES };
enum { HEADS = 8, LENGTH = 512, FEATURES = 64, COUNT = HEADS * LENGTH * FEATURES };
static const float scale = 0.125f;

static void attend(double out[FEATURES], const float *query, const float *keys, const float *values,
                   int visible)
{
    double total = 0;
    for (int j = 0; j < visible; j++) {
        float score = 0;
        for (int d = 0; d < FEATURES; d++)
            score += query[d] * keys[j * FEATURES + d];
        double weight = exp((double)score * scale);
        for (int d = 0; d < FEATURES; d++)
            out[d] += weight * values[j * FEATURES + d];
        total += weight;
    }
    for (int d = 0; d < FEATURES; d++)
        out[d] /= total;
}

static void prepare(struct job *job)
{
    add_output(job, sizeof(float[COUNT]));
    add_random_floats(job, COUNT, -2, 2);
    add_random_floats(job, COUNT, -2, 2);
    add_random_floats(job, COUNT, -1, 1);
    add_real(job, scale);
    add_integer(job, LENGTH);
    cover_with(job, LENGTH, HEADS, 64, 1);
}

static bool check(const struct job *job)
{
    const float *out = job->values[OUT].pointer, *queries = job->values[QUERIES].pointer,
                *keys = job->values[KEYS].pointer, *values = job->values[VALUES].pointer;
    for (int row = 0; row < HEADS * LENGTH; row++) {
        int first = row * FEATURES, head = row / LENGTH * LENGTH * FEATURES;
        double want[FEATURES] = {0};
        attend(want, queries + first, keys + head, values + head, row % LENGTH + 1);
        for (int d = 0; d < FEATURES; d++)
            if (!is_close(first + d, out[first + d], want[d], 2e-5))
                return false;
    }
    return true;
}

const struct workload attention_workload = {"attention", prepare, .check = check, .opencl_twin = "attention"};
