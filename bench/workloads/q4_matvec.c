/* A product of a matrix of four-bit weights with a vector. */
#include "workload.h"

enum { Y, WEIGHTS, X };
enum { ROWS = 8192, COLUMNS = 4096, BLOCKS_PER_ROW = COLUMNS / 32, GROUP = 64 };

struct block {
    _Float16 scale;
    uint8_t nibbles[16];
};

static double block_product(const struct block *block, const float x[32])
{
    double sum = 0;
    for (int i = 0; i < 16; i++)
        sum += ((block->nibbles[i] & 15) - 8.0) * x[i] + ((block->nibbles[i] >> 4) - 8.0) * x[i + 16];
    return sum * (double)block->scale;
}

static void prepare(struct job *job)
{
    add_output(job, sizeof(float[ROWS]));
    struct block *weights = add_input(job, sizeof(struct block[ROWS][BLOCKS_PER_ROW]));
    for (int i = 0; i < ROWS * BLOCKS_PER_ROW; i++) {
        weights[i].scale = (_Float16)random_real(job, -0.125f, 0.125f);
        for (int pair = 0; pair < 16; pair++)
            weights[i].nibbles[pair] = (uint8_t)random_word(job);
    }
    add_random_floats(job, COLUMNS, -1, 1);
    add_integer(job, BLOCKS_PER_ROW);
    cover_with(job, ROWS * GROUP, 1, GROUP, 1);
}

static bool check(const struct job *job)
{
    const float *y = job->values[Y].pointer, (*x)[32] = job->values[X].pointer;
    const struct block *weights = job->values[WEIGHTS].pointer;
    for (int row = 0; row < ROWS; row++) {
        double sum = 0;
        for (int b = 0; b < BLOCKS_PER_ROW; b++)
            sum += block_product(&weights[row * BLOCKS_PER_ROW + b], x[b]);
        if (!is_close(row, y[row], sum, 1e-4))
            return false;
    }
    return true;
}

const struct workload q4_matvec_workload = {"q4_matvec", prepare, .check = check, .opencl_twin = "q4_matvec"};
