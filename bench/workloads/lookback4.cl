// Inclusive prefix sum of a whole array in one launch, by decoupled look-back. Tiles are
// taken by ticket, so a work-group only ever waits for one that has already started.
#define GROUP 256

// A tile's status is one word: a flag, and a sum below 2^30. It starts as 0.
#define HAS_OWN_SUM 0x40000000u
#define HAS_PREFIX 0x80000000u
#define SUM_BITS 0x3fffffffu

uint look_back(volatile __global uint *status, int tile, uint own_sum)
{
    atomic_xchg(&status[tile], HAS_OWN_SUM | own_sum);
    uint before = 0;
    for (int other = tile - 1; other >= 0; other--) {
        uint word;
        do
            word = atomic_or(&status[other], 0);
        while (word == 0);
        before += word & SUM_BITS;
        if (word & HAS_PREFIX)
            break;
    }
    atomic_xchg(&status[tile], HAS_PREFIX | (before + own_sum));
    return before;
}

__kernel __attribute__((reqd_work_group_size(GROUP, 1, 1))) void lookback4(__global uint4 *out,
                                                                           __global const uint4 *in,
                                                                           volatile __global uint *status,
                                                                           volatile __global int *ticket)
{
    __local uint sums[GROUP], before;
    __local int tile;
    index_t lid = get_local_id(0);
    if (lid == 0)
        tile = atomic_inc(ticket);
    barrier(CLK_LOCAL_MEM_FENCE);

    /* NOLINTNEXTLINE(clang-analyzer-core.UndefinedBinaryOperatorResult): work-item 0 has set it */
    index_t i = tile * GROUP + lid;
    uint4 items = in[i];
    items.y += items.x;
    items.z += items.y;
    items.w += items.z;
    sums[lid] = items.w;
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int offset = 1; offset < GROUP; offset *= 2) {
        uint left = lid >= offset ? sums[lid - offset] : 0;
        barrier(CLK_LOCAL_MEM_FENCE);
        sums[lid] += left;
        barrier(CLK_LOCAL_MEM_FENCE);
    }

    if (lid == 0)
        before = look_back(status, tile, sums[GROUP - 1]);
    barrier(CLK_LOCAL_MEM_FENCE);
    out[i] = items + (before + sums[lid] - items.w);
}
