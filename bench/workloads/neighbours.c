/* Forces between atoms, from lists of neighbours of uneven length. */
#include "quad.h"
#include "workload.h"

enum { FORCES, POSITIONS, LISTS, COUNTS };
enum { SIDE = 45, ATOMS = SIDE * SIDE * SIDE, REACH = 2, MAX_NEIGHBOURS = 124 };
static const float cutoff2 = 4.4f, list_radius2 = 5.6f;

static float distance2(const struct quad *a, const struct quad *b)
{
    float x = a->s[0] - b->s[0], y = a->s[1] - b->s[1], z = a->s[2] - b->s[2];
    return x * x + y * y + z * z;
}

static bool is_inside(int coordinate)
{
    return coordinate >= 0 && coordinate < SIDE;
}

/* Searches the lattice around atom i, and returns the length of its list. */
static int list_neighbours(int *lists, const struct quad *atoms, int i)
{
    int x = i % SIDE, y = i / SIDE % SIDE, z = i / (SIDE * SIDE), count = 0;
    for (int nz = z - REACH; nz <= z + REACH; nz++)
        for (int ny = y - REACH; ny <= y + REACH; ny++)
            for (int nx = x - REACH; nx <= x + REACH; nx++) {
                int j = (nz * SIDE + ny) * SIDE + nx;
                if (is_inside(nx) && is_inside(ny) && is_inside(nz) && j != i &&
                    distance2(&atoms[i], &atoms[j]) < list_radius2)
                    lists[count++ * ATOMS + i] = j;
            }
    return count;
}

static void add_force(double force[3], const struct quad *self, const struct quad *other)
{
    double r2 = distance2(self, other);
    if (r2 >= cutoff2)
        return;
    double inverse6 = 1 / (r2 * r2 * r2);
    double strength = inverse6 * (2 * inverse6 - 1) + self->s[3] * other->s[3] / sqrt(r2);
    double scale = strength / r2 * (cutoff2 - r2);
    for (int axis = 0; axis < 3; axis++)
        force[axis] += (self->s[axis] - other->s[axis]) * scale;
}

static void prepare(struct job *job)
{
    add_output(job, sizeof(struct quad[ATOMS]));
    struct quad *atoms = add_input(job, sizeof(struct quad[ATOMS]));
    for (int i = 0; i < ATOMS; i++) {
        const int cell[3] = {i % SIDE, i / SIDE % SIDE, i / (SIDE * SIDE)};
        for (int axis = 0; axis < 3; axis++)
            atoms[i].s[axis] = (float)cell[axis] + random_real(job, -0.1f, 0.1f);
        atoms[i].s[3] = random_real(job, -1, 1);
    }
    int *lists = add_input(job, sizeof(int[MAX_NEIGHBOURS][ATOMS]));
    int *counts = add_input(job, sizeof(int[ATOMS]));
    for (int i = 0; i < ATOMS; i++)
        counts[i] = list_neighbours(lists, atoms, i);
    add_real(job, cutoff2);
    add_integer(job, ATOMS);
    cover_with(job, ATOMS, 1, 128, 1);
}

static bool check(const struct job *job)
{
    const struct quad *forces = job->values[FORCES].pointer, *atoms = job->values[POSITIONS].pointer;
    const int *lists = job->values[LISTS].pointer, *counts = job->values[COUNTS].pointer;
    for (int i = 0; i < ATOMS; i++) {
        double want[4] = {0};
        for (int k = 0; k < counts[i]; k++)
            add_force(want, &atoms[i], &atoms[lists[k * ATOMS + i]]);
        for (int axis = 0; axis < 4; axis++)
            if (!is_close(i, forces[i].s[axis], want[axis], 2e-3))
                return false;
    }
    return true;
}

const struct workload neighbours_workload = {"neighbours", prepare, .check = check,
                                             .opencl_twin = "neighbours"};
