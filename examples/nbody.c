/* Gravity between all pairs of bodies, as a CUDA programmer writes it: a block stages bodies in shared memory
 * between barriers, and each warp sums its potential energy with shuffles. `make demo` runs this.
 *
 *     heddle cc -O2 nbody.c -lm -o nbody && ./nbody [BODIES]
 */
#include <math.h>
#include <omp.h>
#include <ompx.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>

enum { BLOCK = 256, WARP = 32, DEFAULT_BODIES = 8192, MAX_BODIES = 65536, ROUNDS = 3 };

struct body {
    float x, y, z, mass;
};

/* The acceleration and the potential at one place. */
struct field {
    float x, y, z, potential;
};

static inline void add_pull(struct field *field, struct body self, struct body other)
{
    const float softening = 0.01F;
    float dx = other.x - self.x, dy = other.y - self.y, dz = other.z - self.z;
    float inverse_distance = 1 / sqrtf(dx * dx + dy * dy + dz * dz + softening);
    float depth = other.mass * inverse_distance;
    float pull = depth * inverse_distance * inverse_distance;
    field->x += dx * pull;
    field->y += dy * pull;
    field->z += dz * pull;
    field->potential -= depth;
}

/* Both versions fill `fields` and return the potential energy. */
typedef double solver(struct field *fields, const struct body *bodies, int n);

static double solve_in_a_loop(struct field *fields, const struct body *bodies, int n)
{
    double energy = 0;
    for (int i = 0; i < n; i++) {
        struct field field = {0};
        for (int j = 0; j < n; j++)
            add_pull(&field, bodies[i], bodies[j]);
        fields[i] = field;
        energy += bodies[i].mass * field.potential / 2;
    }
    return energy;
}

static double solve_in_a_kernel(struct field *fields, const struct body *bodies, int n)
{
    double energy = 0;
#pragma omp target teams ompx_bare num_teams((n + BLOCK - 1) / BLOCK) thread_limit(BLOCK) \
    map(to : bodies[ : n]) map(from : fields[ : n]) map(energy)
    {
        static struct body tile[BLOCK];
#pragma omp allocate(tile) allocator(omp_pteam_mem_alloc)
        int thread = ompx_thread_id_x();
        int i = ompx_block_id_x() * BLOCK + thread;
        /* Bodies past the end have no mass. */
        struct body self = i < n ? bodies[i] : (struct body){0};

        struct field field = {0};
        for (int first = 0; first < n; first += BLOCK) {
            tile[thread] = first + thread < n ? bodies[first + thread] : (struct body){0};
            ompx_sync_block_acq_rel();
            for (int j = 0; j < BLOCK; j++)
                add_pull(&field, self, tile[j]);
            ompx_sync_block_acq_rel();
        }
        if (i < n)
            fields[i] = field;

        float share = self.mass * field.potential / 2;
        for (int distance = WARP / 2; distance > 0; distance /= 2)
            share += ompx_shfl_down_sync_f(~0UL, share, distance, WARP);
        if (thread % WARP == 0) {
#pragma omp atomic
            energy += share;
        }
    }
    return energy;
}

/* The best of a few runs. A kernel's first run also compiles it, unless it is in the cache. */
static double time_solver(const char *name, solver *solve, struct field *fields, const struct body *bodies,
                          int n, double *energy)
{
    double best = INFINITY;
    for (int round = 0; round < ROUNDS; round++) {
        double start = omp_get_wtime();
        *energy = solve(fields, bodies, n);
        best = fmin(best, omp_get_wtime() - start);
    }
    printf("%-26s %9.2f ms  %6.2f billion pairs a second\n", name, best * 1e3, (double)n * n / best / 1e9);
    return best;
}

/* The pulls on a body may cancel, so the potential, in which nothing does, scales the tolerance. */
static bool fields_agree(const struct field *got, const struct field *want, int n)
{
    for (int i = 0; i < n; i++) {
        float error = fabsf(got[i].x - want[i].x) + fabsf(got[i].y - want[i].y) +
                      fabsf(got[i].z - want[i].z) + fabsf(got[i].potential - want[i].potential);
        if (!(error <= 1e-4F * fabsf(want[i].potential)))
            return false;
    }
    return true;
}

int main(int argc, char **argv)
{
    char *rest = "";
    long count = argc > 1 ? strtol(argv[1], &rest, 10) : DEFAULT_BODIES;
    if (argc > 2 || *rest || count < 1 || count > MAX_BODIES) {
        fprintf(stderr, "usage: %s [BODIES], with 1 to %d bodies\n", argv[0], MAX_BODIES);
        return 2;
    }
    int n = (int)count;

    static struct body bodies[MAX_BODIES];
    for (int i = 0; i < n; i++) {
        float turn = (float)i, radius = sqrtf(turn / (float)n);
        bodies[i] =
            (struct body){radius * cosf(turn), radius * sinf(turn), sinf(3 * turn) / 10, 1 / (float)n};
    }

    static struct field want[MAX_BODIES], got[MAX_BODIES];
    double want_energy, energy;
    printf("Gravity among %d bodies\n", n);
    double loop = time_solver("plain C loop, on one core", solve_in_a_loop, want, bodies, n, &want_energy);
    double kernel = time_solver("GPU kernel, on Heddle", solve_in_a_kernel, got, bodies, n, &energy);

    if (!fields_agree(got, want, n) || !(fabs(energy / want_energy - 1) < 1e-4)) {
        printf("WRONG: the results differ. The energies are %g and %g.\n", want_energy, energy);
        return 1;
    }
    printf("The results agree (energy %.5f). The kernel is %.1f times as fast.\n", energy, loop / kernel);
    return 0;
}
