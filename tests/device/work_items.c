// ROCm's work-item functions, outside OpenCL.
#include <omp.h>
#include <stddef.h>

#include "cases.h"

#pragma omp begin declare target
size_t __ockl_get_global_offset(unsigned dimension), __ockl_get_global_id(unsigned dimension);
size_t __ockl_get_local_id(unsigned dimension), __ockl_get_group_id(unsigned dimension);
size_t __ockl_get_global_size(unsigned dimension), __ockl_get_local_size(unsigned dimension);
size_t __ockl_get_enqueued_local_size(unsigned dimension), __ockl_get_num_groups(unsigned dimension);
size_t __ockl_get_global_linear_id(void), __ockl_get_local_linear_id(void);
unsigned __ockl_get_work_dim(void);
#pragma omp end declare target

static void in_a_grid(void)
{
    enum { COUNT = 15 * 8, DIMENSIONS = 4, FIELDS = 8 };
    static size_t got[COUNT][DIMENSIONS][FIELDS], overall[COUNT][2];
#pragma omp target teams ompx_bare num_teams(3, 2) thread_limit(5, 4) map(from : got, overall)
    {
        size_t i = __ockl_get_global_linear_id();
        for (unsigned d = 0; d < DIMENSIONS; d++) {
            size_t *row = got[i][d];
            row[0] = __ockl_get_global_offset(d), row[1] = __ockl_get_global_id(d);
            row[2] = __ockl_get_local_id(d), row[3] = __ockl_get_group_id(d);
            row[4] = __ockl_get_global_size(d), row[5] = __ockl_get_local_size(d);
            row[6] = __ockl_get_enqueued_local_size(d), row[7] = __ockl_get_num_groups(d);
        }
        overall[i][0] = __ockl_get_work_dim(), overall[i][1] = __ockl_get_local_linear_id();
    }
    const int global[DIMENSIONS] = {15, 8, 1, 1}, local[DIMENSIONS] = {5, 4, 1, 1};
    for (int i = 0; i < COUNT; i++) {
        const int id[DIMENSIONS] = {i % 15, i / 15};
        for (int d = 0; d < DIMENSIONS; d++) {
            const int want[] = {0,         id[d],    id[d] % local[d], id[d] / local[d],
                                global[d], local[d], local[d],         global[d] / local[d]};
            for (int field = 0; field < FIELDS; field++)
                expect("got", (i * DIMENSIONS + d) * FIELDS + field, got[i][d][field], want[field]);
        }
        expect("dimensions", i, overall[i][0], 2);
        expect("local linear id", i, overall[i][1], id[1] % 4 * 5 + id[0] % 5);
    }
}

static void in_the_teams_of_a_generic_kernel(void)
{
    enum { TEAMS = 3, THREADS = 40 };
    size_t ids[TEAMS][THREADS] = {0}, sizes[TEAMS];
#pragma omp target teams num_teams(TEAMS) thread_limit(THREADS) map(ids, sizes)
    {
        sizes[omp_get_team_num()] = __ockl_get_global_size(0);
#pragma omp parallel for schedule(static, 1)
        for (int i = 0; i < THREADS; i++)
            ids[__ockl_get_group_id(0)][i] = __ockl_get_global_id(0);
    }
    for (int i = 0; i < TEAMS * THREADS; i++) {
        expect("ids", i, ids[i / THREADS][i % THREADS], i);
        expect("sizes", i, sizes[i / THREADS], TEAMS * THREADS);
    }
}

int main(int argc, char **argv)
{
    static const struct test_case cases[] = {CASE(in_a_grid), CASE(in_the_teams_of_a_generic_kernel)};
    return RUN_CASES(cases, argc, argv);
}
