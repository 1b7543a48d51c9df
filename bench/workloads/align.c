/* Needleman-Wunsch scores, in one launch for each anti-diagonal of tiles. */
#include "workload.h"

enum { SCORES, DOWN, ACROSS, SIMILARITY, GAP_COST, DIAGONAL };
enum { N = 2000, TILES = N / TILE, LETTERS = 20, GAP = 3 };

static int larger(int a, int b)
{
    return a > b ? a : b;
}

static void add_sequence(struct job *job)
{
    uint8_t *letters = add_input(job, N);
    for (int i = 0; i < N; i++)
        letters[i] = random_integer(job, 0, LETTERS - 1);
}

static void choose_diagonal(struct job *job, int diagonal)
{
    job->values[DIAGONAL].integer = diagonal;
    cover_with(job, TILE * (diagonal < TILES ? diagonal + 1 : 2 * TILES - 1 - diagonal), 1, TILE, 1);
}

static void prepare(struct job *job)
{
    add_output(job, sizeof(int[N][N]));
    add_sequence(job);
    add_sequence(job);
    int8_t (*similarity)[LETTERS] = add_input(job, sizeof(int8_t[LETTERS][LETTERS]));
    for (int a = 0; a < LETTERS; a++)
        for (int b = 0; b < LETTERS; b++)
            similarity[a][b] = (int8_t)(a == b ? random_integer(job, 4, 11) : random_integer(job, -4, 2));
    add_integer(job, GAP);
    add_integer(job, 0);
    add_integer(job, N);
    job->further_steps = 2 * TILES - 2;
    job->adapt_to_step = choose_diagonal;
}

static bool check(const struct job *job)
{
    const int *scores = job->values[SCORES].pointer;
    const uint8_t *down = job->values[DOWN].pointer, *across = job->values[ACROSS].pointer;
    const int8_t (*similarity)[LETTERS] = job->values[SIMILARITY].pointer;
    int above[N];
    for (int x = 0; x < N; x++)
        above[x] = -GAP * (x + 1);
    for (int y = 0; y < N; y++) {
        int corner = -GAP * y, left = -GAP * (y + 1);
        for (int x = 0; x < N; x++) {
            left = larger(corner + similarity[down[y]][across[x]], larger(above[x], left) - GAP);
            corner = above[x];
            above[x] = left;
            if (!is_close(y * N + x, scores[y * N + x], left, 0))
                return false;
        }
    }
    return true;
}

const struct workload align_workload = {"align", prepare, .check = check, .opencl_twin = "align"};
