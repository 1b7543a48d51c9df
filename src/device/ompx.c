/* LLVM's kernel language, <ompx.h>. */
#include "device/openmp/team.h"

int ompx_thread_id(int dimension)
{
    return (int)(dimension == __GPU_X_DIM ? __heddle_worker_number() : __gpu_thread_id(dimension));
}

int ompx_block_dim(int dimension)
{
    return (int)(dimension == __GPU_X_DIM ? __heddle_worker_count() : __gpu_num_threads(dimension));
}

int ompx_block_id(int dimension)
{
    return (int)__gpu_block_id(dimension);
}

int ompx_grid_dim(int dimension)
{
    return (int)__gpu_num_blocks(dimension);
}

/* A barrier orders memory within its block, which is all that any of the orderings asks for. In an OpenMP
 * kernel the block also has threads outside the team, which would never arrive. */
void ompx_sync_block(int)
{
    if (__heddle_kernel_mode() == HEDDLE_KERNEL_BARE)
        __gpu_sync_threads();
    else
        __heddle_team_barrier();
}

void ompx_sync_block_acq_rel(void)
{
    ompx_sync_block(__ATOMIC_ACQ_REL);
}

void ompx_sync_block_divergent(int)
{
    if (__heddle_kernel_mode() == HEDDLE_KERNEL_BARE)
        __nvvm_barrier_sync(0);
    else
        __heddle_divergent_team_barrier();
}

uint64_t ompx_ballot_sync(uint64_t lanes, int vote)
{
    return __heddle_warp_ballot(lanes, vote != 0);
}

int ompx_shfl_down_sync_i(uint64_t lanes, int value, unsigned delta, int width)
{
    /* As in PTX, the operands count modulo the warp's size. */
    uint32_t bits = __heddle_warp_size() - 1, lane = __heddle_warp_lane(), source = lane + (delta & bits);
    return (int)__heddle_warp_shuffle(lanes, value, source <= (lane | ((width - 1) & bits)) ? source : lane);
}

long ompx_shfl_down_sync_l(uint64_t lanes, long value, unsigned delta, int width)
{
    uint64_t low = (uint32_t)ompx_shfl_down_sync_i(lanes, (int)value, delta, width);
    uint64_t high = (uint32_t)ompx_shfl_down_sync_i(lanes, (int)(value >> 32), delta, width);
    return (long)(high << 32 | low);
}

float ompx_shfl_down_sync_f(uint64_t lanes, float value, unsigned delta, int width)
{
    return __builtin_bit_cast(float,
                              ompx_shfl_down_sync_i(lanes, __builtin_bit_cast(int, value), delta, width));
}

double ompx_shfl_down_sync_d(uint64_t lanes, double value, unsigned delta, int width)
{
    return __builtin_bit_cast(double,
                              ompx_shfl_down_sync_l(lanes, __builtin_bit_cast(long, value), delta, width));
}
