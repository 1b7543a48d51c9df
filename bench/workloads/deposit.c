/* Particles add their charges to a grid, by compare-exchange. */
#include "workload.h"

enum { GRID, POSITIONS, CHARGES };
/* Positions are multiples of 1 / STEPS, so sums are exact and one lost update shows. */
enum { PARTICLES = 700001, SIDE = 128, STEPS = 16 };

/* A coordinate of a beam that is densest at the centre. */
static float random_coordinate(struct job *job)
{
    int steps = 0;
    for (int i = 0; i < 4; i++)
        steps += random_integer(job, 0, (SIDE - 1) * STEPS / 4 - 1);
    return (float)steps / STEPS;
}

static void prepare(struct job *job)
{
    add_output(job, sizeof(float[SIDE][SIDE]));
    clear_before_each_run(job, sizeof(float[SIDE][SIDE]));
    float *positions = add_input(job, sizeof(float[PARTICLES][2]));
    for (int i = 0; i < 2 * PARTICLES; i++)
        positions[i] = random_coordinate(job);
    add_whole_floats(job, PARTICLES, 1, 4);
    add_integer(job, SIDE);
    add_integer(job, PARTICLES);
    cover_line(job, PARTICLES);
}

static bool check(const struct job *job)
{
    const float *grid = job->values[GRID].pointer, *charges = job->values[CHARGES].pointer;
    const float (*positions)[2] = job->values[POSITIONS].pointer;
    float want[SIDE * SIDE] = {0};
    for (int i = 0; i < PARTICLES; i++) {
        int x = (int)positions[i][0], y = (int)positions[i][1];
        float right = positions[i][0] - (float)x, up = positions[i][1] - (float)y;
        for (int dy = 0; dy < 2; dy++)
            for (int dx = 0; dx < 2; dx++)
                want[(y + dy) * SIDE + x + dx] += charges[i] * (dx ? right : 1 - right) * (dy ? up : 1 - up);
    }
    for (int i = 0; i < SIDE * SIDE; i++)
        if (!is_close(i, grid[i], want[i], 0))
            return false;
    return true;
}

const struct workload deposit_workload = {"deposit", prepare, .check = check, .opencl_twin = "deposit"};
