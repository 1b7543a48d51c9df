// A prefix sum per block in dynamic shared memory, beside a static shared variable.
// One kernel is launched with blocks of 1, 33, 100 and 250 threads.
#include <omp.h>
#include <ompx.h>

#include "expect.h"

enum { BLOCKS = 5, MAX = 250 };
static int in[BLOCKS * MAX], out[BLOCKS * MAX];

static void scan_blocks(int size)
{
    int n = BLOCKS * size;
#pragma omp target teams ompx_bare num_teams(BLOCKS) thread_limit(size) \
    ompx_dyn_cgroup_mem(2 * size * sizeof(int)) map(to : in[0 : n]) map(from : out[0 : n])
    {
        static int bias;
#pragma omp allocate(bias) allocator(omp_pteam_mem_alloc)
        if (omp_is_initial_device())
            __builtin_trap();
        int *src = llvm_omp_target_dynamic_shared_alloc(), *dst = src + size;
        int t = ompx_thread_id_x(), i = ompx_block_id_x() * size + t;
        if (t == size - 1)
            bias = 10000 * ompx_block_id_x();
        src[t] = in[i];
        ompx_sync_block_acq_rel();
        for (int step = 1; step < size; step *= 2) {
            dst[t] = src[t] + (t >= step ? src[t - step] : 0);
            ompx_sync_block_acq_rel();
            int *swap = src;
            src = dst;
            dst = swap;
        }
        out[i] = src[t] + bias;
    }
    for (int i = 0, sum = 0; i < n; i++) {
        sum = in[i] + (i % size ? sum : 0);
        expect("out", i, out[i], sum + 10000 * (i / size));
    }
}

int main(void)
{
    for (int i = 0; i < BLOCKS * MAX; i++)
        in[i] = i * 7 % 23 + 1;
    int sizes[] = {100, 1, 250, 33};
    for (int k = 0; k < 4; k++)
        scan_blocks(sizes[k]);
    return expect_status();
}
