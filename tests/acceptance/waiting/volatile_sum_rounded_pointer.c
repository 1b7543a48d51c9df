// The last warp of a tree sum runs in step through a volatile pointer into dynamic shared memory, rounded up
// to 16 bytes.
#include <omp.h>
#include <ompx.h>
#include <stdint.h>
#include <stdio.h>

int main(int argc, char **argv)
{
    (void)argv;
    int out = 0;
#pragma omp target teams ompx_bare num_teams(1) thread_limit(64) ompx_dyn_cgroup_mem(512) map(from : out)
    {
        int t = ompx_thread_id_x();
        char *start = llvm_omp_target_dynamic_shared_alloc();
        volatile int *s = (int *)(((uintptr_t)(start + argc) + 15) & -16);
        s[t] = t;
        ompx_sync_block_acq_rel();
        if (t < 32)
            for (int step = 32; step > 0; step /= 2)
                s[t] += s[t + step];
        if (t == 0)
            out = s[0];
    }
    if (out != 2016)
        printf("got %d, want 2016\n", out);
    return out != 2016;
}
